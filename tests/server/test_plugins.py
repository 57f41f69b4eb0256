"""The API, with requests as the plugins send them."""

import base64
import hmac
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from copytrail import Report
from copytrail.server.config import Config
from texts import P, Q, around, prose

from bench.service import docx
from bench.serving import client, eventually

EVENTS = ["SUBMISSION_COMPLETE", "SIMILARITY_COMPLETE", "SIMILARITY_UPDATED", "PDF_STATUS"]


def hook(url, secret=b"first"):
    signing = base64.b64encode(secret).decode()
    return {"url": url, "signing_secret": signing, "event_types": EVENTS, "allow_insecure": True}


def test_a_journals_round_with_signed_webhooks(server, admin, receiver, submit):
    plugin = server.plugin("journal")
    assert plugin.call("GET", "features-enabled", 200)["tenant"] == {"require_eula": False}
    assert plugin.call("GET", "eula/latest", 200)["available_languages"]
    plugin.call("POST", "eula/v1/accept", 200, json={"user_id": "1"})
    first = plugin.call("POST", "webhooks", 201, json=hook(receiver.url))
    assert plugin.call("POST", "webhooks", 201, json=hook(receiver.url, b"second")) == first
    assert plugin.call("GET", "webhooks", 200) == [
        plugin.call("GET", f"webhooks/{first['id']}", 200)
    ]
    submit("earlier", prose(300, "journal"), "elsewhere")

    about = {
        "owners": [],
        "group": {"id": 4, "type": "QUIZ"},
        "group_context": [],
        "custom": '{"a":1}',
    }
    body = {"owner": 17, "submitter": None, "title": "Bài", "priority": "HIGH", "metadata": about}
    made = plugin.call("POST", "submissions", 201, json=body)
    own, name = made["id"], "inline%3B+filename%3D%22b%C3%A0i+1.docx%22"
    assert made["status"] == "CREATED" and made["created_time"].endswith("Z")
    plugin.call("PUT", f"submissions/{own}/similarity", 409, json={})
    headers = [("Content-Type", "application/json"), ("Content-Type", "binary/octet-stream")]
    receiver.answers, file = [500, 307], docx(f"{prose(300, 'journal')}\n\n{prose(300, 2)}")
    for _ in range(2):
        plugin.call(
            "PUT",
            f"submissions/{own}/original",
            202,
            content=file,
            headers=[*headers, ("Content-Disposition", name)],
        )
    plugin.call("PUT", f"submissions/{own}/original", 409, content=b"another")
    assert plugin.finished(own, "")["status"] == "COMPLETE" and not receiver.calls
    plugin.request_check(
        own, generation_settings={"search_repositories": ["INTERNET"]}, view_settings=[]
    )
    eventually(lambda: len(receiver.calls) == 4)
    for path, sent, raw, read in receiver.calls:
        assert sent["X-Turnitin-Signature"] == hmac.digest(b"second", raw, "sha256").hex()
        assert (path, read["status"], read["metadata"]) == (
            "/hook",
            "COMPLETE",
            {"custom": '{"a":1}'},
        )
    last = {sent["X-Turnitin-EventType"]: read for _, sent, _, read in receiver.calls}
    assert last["SUBMISSION_COMPLETE"]["id"] == last["SIMILARITY_COMPLETE"]["submission_id"] == own
    assert last["SIMILARITY_COMPLETE"]["overall_match_percentage"] == 50
    log = eventually(
        lambda: (text := admin.http.get("/admin").text).count("answered 200") == 2 and text
    )
    assert "answered 500" in log and "answered 307, a redirect, which is not followed" in log
    inbox = admin.http.get(f"/submissions/{own}").text.partition('href="/collections/')[2][:36]
    assert "bài 1.docx" in admin.http.get(f"/collections/{inbox}").text
    assert "this server&#39;s submissions" in admin.http.get(f"/submissions/{own}/page").text
    plugin.call("DELETE", f"webhooks/{first['id']}", 204)
    assert client(server.url).post("/remote-logging/api/log", content=plugin.key).status_code == 200


def test_webhooks_go_only_to_listed_hosts(plugin):
    assert (
        "--webhook-host"
        in plugin.call("POST", "webhooks", 400, json=hook("https://other.invalid/"))["message"]
    )
    plugin.call("POST", "webhooks", 400, json=hook("http://127.0.0.1/") | {"allow_insecure": False})
    config = Config("", webhook_hosts=("Journal.example", "course.example:8443"))
    allowed = [
        "https://journal.example/a?b",
        "http://JOURNAL.example:81",
        "https://course.example:8443/",
    ]
    refused = [
        "https://course.example/",
        "https://journal.example.other.invalid",
        "ftp://journal.example",
    ]
    refused += [
        "https://journal.example@other.invalid",
        "https://other.invalid\\@journal.example",
        "http://[",
    ]
    assert list(filter(config.allows_webhook, allowed + refused)) == allowed


def test_a_resubmission_does_not_match_itself(submit):
    text, anywhere = prose(200, "again"), {"auto_exclude_self_matching_scope": "ALL"}
    in_course = {"auto_exclude_self_matching_scope": "GROUP_CONTEXT"}
    assert submit("ana", text, "draft")[1] == submit("ana", text, "draft")[1] == 0
    assert submit("ana", text, "final", generation_settings=in_course)[1] == 0
    assert submit("ana", text, "a", "other course", generation_settings=anywhere)[1] == 0
    assert submit("ana", text, "b", "third course", generation_settings=in_course)[1] == 100
    assert submit("ben", text, "draft", generation_settings=anywhere)[1] == 100


def test_nor_does_one_whose_first_version_was_just_deleted(submit, plugin):
    for _ in range(3):
        own, score = submit("ana", prose(200, "withdrawn"), "withdrawn")
        assert score == 0
        plugin.call("DELETE", f"submissions/{own}", 200)


def test_what_is_not_stored_is_no_source_and_settings_can_change(submit, plugin):
    text = prose(200, "secret")
    submit("ana", text, "private", store=False)
    own, score = submit("ben", f'{prose(200, "own")} "{text}"', "private")
    assert score == 0
    submit("cleo", text, "private")
    for settings, expected in (
        ({}, 50),
        ({"exclude_quotes": True}, 0),
        ({"exclude_small_matches": 300}, 0),
    ):
        plugin.request_check(own, view_settings=settings)
        assert plugin.finished(own)["overall_match_percentage"] == expected


def test_a_class_prompt_is_no_match_in_an_archive_of_many_classes(submit, plugin):
    for number in range(12):
        submit(f"other {number}", prose(50, f"other {number}"), f"class {number}")
    ids = [
        submit(f"{n}", f"{P} {Q}\n\n{prose(300, f'answer {n}')}", "prompted")[0] for n in range(6)
    ]
    eventually(lambda: not any(plugin.finished(own)["overall_match_percentage"] for own in ids))


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.txt", b"", "TOO_LITTLE_TEXT"),
        ("a.txt", b"Hello.", "TOO_LITTLE_TEXT"),
        ("a.pages", b"PK", "UNSUPPORTED_FILETYPE"),
        ("a.docx", docx(P)[:-30], "CORRUPT_FILE"),
        ("a.pdf", b"%PDF-1.4 and no more", "CORRUPT_FILE"),
        ("a.html", b"<html><body><p></p></body></html>", "CANNOT_EXTRACT_TEXT"),
    ],
    ids=range(6),
)
def test_a_bad_file_ends_as_an_error_with_its_cause(plugin, name, content, code):
    plugin.upload(own := plugin.create("ana", "bad"), content, name)
    about = plugin.finished(own, "")
    assert (about["status"], about["error_code"]) == ("ERROR", code) and about["message"]


def test_limits_on_size(server, plugin):
    own, port = plugin.create("ana", "large"), int(server.url.rpartition(":")[2])
    with socket.create_connection(("127.0.0.1", port)) as connection:
        head = f"PUT /api/v1/submissions/{own}/original HTTP/1.1\r\n"
        head += "Host: x\r\nContent-Length: 100000001\r\n"
        connection.sendall(f"{head}Authorization: Bearer {plugin.key}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    chunks = (bytes(1_000_000) for _ in range(101))
    plugin.call("PUT", f"submissions/{own}/original", 413, content=chunks)
    plugin.call("POST", "submissions", 413, json={"owner": "x" * 1_000_001})
    assert list((server.data / "incoming").iterdir()) == []


def test_the_full_report(submit, plugin):
    source, _ = submit("ana", around(passage := prose(40, "full"), 1), "full")
    own, _ = submit("ben", around(passage, 2), "full")
    report = Report.from_dict(plugin.call("GET", f"submissions/{own}/report", 200))
    assert (report.sources[0].id, report.sources[0].meta["author"]) == (source, ["Ana Writer"])
    assert (
        report.passage_of(report.findings[0]).text == passage and "Ben Writer" in report.to_html()
    )


def test_the_api_keeps_to_its_description(server, tmp_path):
    pytest.importorskip("schemathesis")
    assert "/api/v1/submissions/{id}/viewer-url" in client(server.url).get("/api/docs").text
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,"
    checks += "response_schema_conformance,ignored_auth"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{server.url}/api/openapi.json",
    ]
    command += [
        "--header",
        f"Authorization: Bearer {server.plugin('fuzzed').key}",
        "--checks",
        checks,
    ]
    command += ["--max-examples", "12", "--seed", "1", "--suppress-health-check", "all"]
    # A generated webhook could be sent to any port.
    command += ["--exclude-name", "POST /api/v1/webhooks"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout[-4000:]


def test_a_copy_is_found_when_its_source_is_stored_later(submit, plugin):
    text = prose(100, "stored later")
    first, _ = submit("ana", text, "later", store=False)
    copy, share = submit("ben", text, "later")
    plugin.request_check(first)
    assert share == 0
    eventually(lambda: plugin.finished(copy)["overall_match_percentage"] == 100)


def test_a_translation_is_found_and_the_inbox_says_how(model, start):
    lines = (Path(__file__).parents[1] / "engine/lighthouse.tsv").read_text("utf-8").splitlines()
    server, scores = start("--meaning"), []
    plugin, admin = server.plugin(), server.admin()
    for language, owner in enumerate(["english", "french"]):
        text = " ".join(line.split("\t")[language] for line in lines)
        plugin.upload(own := plugin.create(owner), text)
        plugin.request_check(own)
        scores.append(plugin.finished(own)["overall_match_percentage"])
    [inbox] = re.findall(r'href="(/collections/[^"]+)"', admin.http.get("/").text)
    assert scores == [0, 100] and "100% is by meaning alone" in admin.http.get(inbox).text
    server.kill()
