"""The server under a burst of essays, with and without being killed."""

import io
import json
import random
import re
import statistics
import threading
import time
import zipfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from html import escape
from http.client import HTTPConnection, HTTPException
from itertools import chain
from pathlib import Path
from typing import Any

from copytrail import Archive

from bench import corpora
from bench.processes import output, python
from bench.results import Row, at_least, at_most
from bench.serving import Plugin, Server
from bench.timing import seconds

_ESSAYS, _CLIENTS, _KILLS, _ROUNDS = 2000, 20, 20, 5
_WORD_XML = '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'


def docx(text: str) -> bytes:
    runs = (
        f"<w:p><w:r><w:t>{escape(' '.join(part.split()))}</w:t></w:r></w:p>"
        for part in text.split("\n\n")
    )
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr(
            "word/document.xml", f"{_WORD_XML}<w:body>{''.join(runs)}</w:body></w:document>"
        )
    return saved.getvalue()


class _Sender(Plugin):
    """One client, on its own connection. It shares the server's cores, so it must be light."""

    def __init__(self, plugin: Plugin) -> None:
        self.key = plugin.key
        self._connection = HTTPConnection(plugin.http.base_url.netloc.decode(), timeout=120)

    def call(self, method: str, path: str, status: int, **arguments: Any) -> Any:
        headers = {"Authorization": f"Bearer {self.key}", **arguments.get("headers", {})}
        if (body := arguments.get("content")) is None:
            body = json.dumps(arguments["json"]).encode()
            headers["Content-Type"] = "application/json"
        for _ in range(600):
            try:
                self._connection.request(method, f"/api/v1/{path}", body, headers)
                answer = self._connection.getresponse()
                content = answer.read()
            except (OSError, HTTPException):  # a plugin that gets no answer asks again
                self._connection.close()
                time.sleep(0.1)
            else:
                assert answer.status == status, content
                return json.loads(content)
        raise TimeoutError("the server did not come back")

    def close(self) -> None:
        self._connection.close()


def hand_in(plugin: Plugin, essays: Sequence[bytes], clients: int) -> list[str]:
    """Gives their ids when each has been acknowledged."""

    def send_share(first: int) -> list[str]:
        ids = []
        with closing(_Sender(plugin)) as sender:
            for number in range(first, len(essays), clients):
                ids.append(own := sender.create(f"student {number}"))
                sender.upload(own, essays[number], "essay.docx")
                sender.request_check(own)
        return ids

    with ThreadPoolExecutor(clients) as pool:
        return [own for ids in pool.map(send_share, range(clients)) for own in ids]


def faults_after_kills(
    server: Server, essays: Sequence[bytes], kills: int, clients: int
) -> list[str]:
    """The essays come in waves, so that each kill meets uploads as well as work."""
    plugin, rng, ids = server.plugin(), random.Random(1), []
    for wave in range(kills):
        with ThreadPoolExecutor(1) as pool:
            sending = pool.submit(hand_in, plugin, essays[wave::kills], clients)
            time.sleep(rng.uniform(0.2, 3))
            server.kill()
            server.start()
            ids += sending.result()
    ended = {own: plugin.finished(own)["status"] for own in ids}
    faults = [f"{own} is {status}" for own, status in ended.items() if status != "COMPLETE"]
    archive = Archive.open(server.data / "archive")
    if sorted(archive) != sorted(ids) or archive.verify() != len(essays):
        faults.append("the archive and the database disagree")
    complete = (own for own, status in ended.items() if status == "COMPLETE")
    reports = (plugin.call("GET", f"submissions/{own}/report", 200) for own in complete)
    return faults + [f"{r['document']} has no words" for r in reports if not r["words"]]


def _essays() -> list[bytes]:
    rng, books = random.Random(8), corpora.documents("books")
    texts = (
        corpora.excerpt(rng.choice(books).text.replace("\r", ""), 9000, rng)
        for _ in range(2 * _ESSAYS)
    )
    return [docx(re.sub(r"[\0-\x08\x0b-\x1f]", "", text)) for text in texts if len(text) > 5000][
        :_ESSAYS
    ]


def _batch_seconds(essays: Sequence[bytes]) -> float:
    folder, archive = corpora.scratch_folder(), corpora.scratch_folder()
    for number, essay in enumerate(essays):
        Path(folder, f"{number}.docx").write_bytes(essay)
    command = python(), "-m", "copytrail"
    return seconds(lambda: output(*command, "index", folder, "--archive", archive)) + seconds(
        lambda: output(*command, "check", folder, "--against", archive, "--format", "json")
    )


def _served(essays: Sequence[bytes]) -> tuple[float, list[float]]:
    """The seconds until all have their reports, and those of each look at the inbox meanwhile."""
    server = Server(corpora.scratch_folder() / "data")
    admin, plugin, is_done, times = server.admin(), server.plugin(), threading.Event(), []
    plugin.create("someone")
    [inbox] = re.findall(r'href="(/collections/[^"]+)"', admin.http.get("/").text)

    def watch() -> None:
        while not is_done.wait(0.5):
            times.append(seconds(lambda: admin.http.get(inbox).raise_for_status()))

    threading.Thread(target=watch, daemon=True).start()
    started = time.perf_counter()
    ids = hand_in(plugin, essays, _CLIENTS)
    while 'data-busy="0"' not in admin.http.get(inbox).text:
        time.sleep(0.5)
    taken = time.perf_counter() - started
    is_done.set()
    assert all(plugin.finished(own)["status"] == "COMPLETE" for own in ids)
    server.kill()
    return taken, times


def burst() -> Iterator[Row]:
    essays = _essays()
    rounds = [(*_served(essays), _batch_seconds(essays)) for _ in range(_ROUNDS)]
    served, inbox_times, batches = zip(*rounds, strict=True)
    taken, batch = statistics.median(served), statistics.median(batches)
    rates = f" ({len(essays) / taken:.0f} against {len(essays) / batch:.0f} a second)"
    yield at_least(
        "essays completed, over `index` and `check` in a batch",
        batch / taken,
        0.25,
        "{:.2f}×",
        rates,
    )
    slow = 1000 * statistics.quantiles(chain(*inbox_times), n=20)[-1]
    yield at_most("95% of the inbox's requests meanwhile take under", slow, 200, "{:.0f} ms")


def kills() -> Iterator[Row]:
    server = Server(corpora.scratch_folder() / "data")
    faults = faults_after_kills(server, _essays(), _KILLS, _CLIENTS)
    server.kill()
    yield at_most(f"over {_KILLS} kills, those lost, doubled or stuck", len(faults), 0, "{}")
