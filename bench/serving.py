"""A real server in its own process, and the calls that a plugin makes. The tests use it too."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import httpx2

T = TypeVar("T")

PASSWORD = "a long enough password"


def eventually(attempt: Callable[[], T], seconds: float = 60) -> T:
    deadline = time.monotonic() + seconds
    while not (found := attempt()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still not so after {seconds} s")
        time.sleep(0.05)
    return found


class Server:
    def __init__(self, data: Path, *options: object, database: str | None = None) -> None:
        self.data, self.log = data, data.with_suffix(".log")
        self._where = ["--data", str(data), *(["--database", database] if database else [])]
        self._options = list(map(str, options))
        self.url = self.setup_link = ""
        self.start()

    def start(self) -> None:
        """After the first time, on the same port."""
        port = self.url.rpartition(":")[2] or "0"
        command = [sys.executable, "-m", "copytrail", "serve", "--port", port, *self._where]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command + self._options,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,
            )
        for line in self.process.stdout or ():
            if line.startswith("Serving on"):
                self.url = line.split()[-1]
                return
            self.setup_link = line.split()[-1]
        raise RuntimeError(self.log.read_text())

    def kill(self) -> None:
        """With its worker and its parsers."""
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()

    def plugin(self, name: str = "site") -> "Plugin":
        command = [sys.executable, "-m", "copytrail", "key", name, *self._where]
        return Plugin(self.url, subprocess.check_output(command, text=True).strip())

    def admin(self) -> "Person":
        return Person(self.url, self.setup_link, "admin@example.org")


def client(url: str, **headers: str) -> httpx2.Client:
    return httpx2.Client(base_url=url, headers=headers, trust_env=False, timeout=120, verify=False)


class Person:
    """Someone who has followed an invitation, and posts forms as a browser does."""

    def __init__(self, url: str, link: str, email: str) -> None:
        self.url, self.email, self.http = url, email, client(url)
        assert self.http.post(link, data={"email": email, "password": PASSWORD}).status_code == 303
        self.csrf = self.http.get("/").text.partition('name="csrf" value="')[2].partition('"')[0]

    def post(self, path: str, files: Any = None, **fields: object) -> httpx2.Response:
        return self.http.post(path, data={"csrf": self.csrf, **fields}, files=files)

    def invite(self, email: str) -> "Person":
        shown = self.post("/admin/people", email=email).text
        return Person(self.url, shown.partition('"secret">')[2].partition("<")[0], email)


class Plugin:
    def __init__(self, url: str, key: str) -> None:
        self.key, self.http = key, client(f"{url}/api/v1", Authorization=f"Bearer {key}")

    def call(self, method: str, path: str, status: int, **arguments: Any) -> Any:
        answer = self.http.request(method, path, **arguments)
        assert answer.status_code == status, answer.text
        return answer.json() if answer.content else None

    def create(self, owner: str, group: str = "essay", course: str = "course") -> str:
        about = {"group": {"id": group, "name": group}, "group_context": {"id": course}}
        about |= {"owners": [{"id": owner, "given_name": owner.title(), "family_name": "Writer"}]}
        body = {"owner": owner, "title": f"Work of {owner}", "metadata": about}
        return str(self.call("POST", "submissions", 201, json=body)["id"])

    def upload(self, own: str, content: str | bytes, name: str = "essay.txt") -> None:
        headers = {"Content-Disposition": f'inline; filename="{name}"'}
        self.call("PUT", f"submissions/{own}/original", 202, content=content, headers=headers)

    def request_check(self, own: str, store: bool = True, **settings: Any) -> None:
        body = {"indexing_settings": {"add_to_index": store}, **settings}
        self.call("PUT", f"submissions/{own}/similarity", 202, json=body)

    def finished(self, own: str, part: str = "/similarity") -> dict[str, Any]:
        def ended() -> Any:
            about = self.call("GET", f"submissions/{own}{part}", 200)
            return about["status"] != "PROCESSING" and about

        return dict(eventually(ended))
