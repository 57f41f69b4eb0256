"""A teacher's whole round in Chromium."""

import csv
import io
import os
import re
import shutil
import socket
import subprocess
import zipfile

import pytest
from copytrail import Archive, Document
from samples import zipped
from texts import P, Q, around, prose

from bench.serving import PASSWORD, eventually

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)


@pytest.fixture
def page(browser):
    context, faults = browser.new_context(), []
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "console", lambda message: "status of 40" in message.text or faults.append(message.text)
    )
    page.on("dialog", lambda dialog: faults.append("a script ran"))
    yield page
    context.close()
    assert faults == []


def is_accessible(page):
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(page, options={"iframes": False, "preload": False}).response["violations"]
    return [violation["id"] for violation in found] or True


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name, exact=True).click()
    return download.value.path().read_bytes()


def test_from_the_first_start_to_the_gradebook(start, page, write, tmp_path):
    Archive.create(tmp_path / "readings").add(
        Document(around(Q, 9), "reading", {"title": "Orchards"})
    )
    server = start("--against", tmp_path / "readings")
    page.goto(server.setup_link)
    page.get_by_label("Email").fill("teacher@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Save and sign in").click()
    page.get_by_label("Name", exact=True).fill("Essay <b>1</b>")
    assert is_accessible(page) is True
    page.get_by_role("button", name="Create").click()

    copied, markup = prose(80, "copied"), "<img src=x onerror=alert(1)>.txt"
    ben = f"{around(copied, 2)} {Q} {prose(180, 5)}"
    work = {
        "Ana Li_101_assignsubmission_file_/essay.txt": f"{P} {around(copied, 1)}",
        "Ana Li_101_assignsubmission_file_/draft.txt": around(copied, 1),
        "Ben Okafor_102_assignsubmission_file_/essay.txt": f"{ben}",
        f"Cleo Diaz_103_assignsubmission_file_/{markup}": f"{prose(200, 3)} {P}",
        "Dan Wu_104_assignsubmission_file_/essay.pages": "unreadable",
    }
    for _ in range(2):
        page.locator("input[type=file]").set_input_files(write("export.zip", zipped(work)))
        expect(page.locator(".drop [role=status]")).to_have_text("Uploaded 1 file.")
        expect(page.locator("#progress")).to_have_text("5 submissions: 4 checked, 1 with an error.")
    rows = page.locator("tbody tr")
    expect(rows.first).to_contain_text(re.compile("Dan Wu.*Not checked: is a .pages file", re.S))
    expect(rows.filter(has_text="Cleo")).to_contain_text(markup)
    assert is_accessible(page) is True

    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Template").set_input_files(write("question.txt", P))
    assert is_accessible(page) is True
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#progress")).to_have_text("5 submissions: 4 checked, 1 with an error.")
    expect(rows.filter(has_text="Cleo").locator("td").nth(1)).to_have_text("0%")
    if folder := os.environ.get("COPYTRAIL_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/inbox.png")

    page.get_by_role("link", name="Ben Okafor").click()
    report = page.frame_locator("iframe")
    expect(report.locator("[data-show=similarity]")).to_have_text("25%")
    report.get_by_label("Reason for dismissing").fill("Group work")
    report.get_by_role("button", name="Dismiss").click()
    expect(page.locator("#saved")).to_have_text("Saved")
    report.locator(".source", has_text="Orchards").locator("input").uncheck()
    expect(page.locator("#saved")).to_have_text("Saved")
    page.reload()
    expect(report.locator("[data-show=similarity]")).to_have_text("0%")
    expect(report.locator(".dismissed")).to_contain_text("Group work (teacher@example.org, 20")
    page.get_by_text("History").click()
    expect(page.locator(".log")).to_contain_text("dismissed finding 1.1: Group work")
    if folder:
        page.screenshot(path=f"{folder}/report.png")
    assert downloaded(page, "PDF").startswith(b"%PDF")

    page.get_by_role("link", name="Essay <b>1</b>").click()
    book = csv.DictReader(io.StringIO(downloaded(page, "Gradebook").decode("utf-8-sig")))
    book = {row["author"]: row for row in book}
    assert [(name, row["documents"]) for name, row in book.items()] == [
        *(("Ana Li", "2"), ("Ben Okafor", "1"), ("Cleo Diaz", "1"), ("Dan Wu", "0"))
    ]
    assert (book["Dan Wu"]["similarity"], book["Ben Okafor"]["top_source"]) == ("", "Ana Li")
    assert float(book["Ben Okafor"]["reviewed"]) == 0
    names = zipfile.ZipFile(io.BytesIO(downloaded(page, "PDF reports to send"))).namelist()
    assert names[2:] == ["003 Ben Okafor.pdf", "004 Cleo Diaz.pdf", "005 Dan Wu.txt"]

    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Type the collection's name").fill("Essay <b>1</b>")
    page.get_by_role("button", name="Delete the collection").click()
    eventually(lambda: not list((server.data / "files").glob("*/*")))
    page.get_by_role("link", name="Administration").click()
    assert is_accessible(page) is True
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading")).to_have_text("Sign in")


@pytest.fixture
def provider(monkeypatch):
    if not shutil.which("oidc-provider-mock"):
        pytest.skip("needs oidc-provider-mock")
    monkeypatch.setenv("COPYTRAIL_OIDC_SECRET", "secret")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def is_up():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(
        ["oidc-provider-mock", "--port", str(port), "--require-nonce", "true"]
    ) as process:
        eventually(is_up)
        yield f"http://127.0.0.1:{port}"
        process.kill()


def test_sign_in_through_a_provider(start, provider, browser):
    server = start("--oidc-issuer", provider, "--oidc-client-id", "copytrail", "--oidc-trust-email")
    server.admin().post("/admin/people", email="added@example.org")
    # The administrator's account has a password, and a provider's word does not take it over.
    for name, is_let_in in (("added", True), ("added", True), ("unknown", False), ("admin", False)):
        with browser.new_context() as context:
            page = context.new_page()
            page.goto(server.url)
            page.get_by_role("link", name="Sign in with your organisation").click()
            page.locator("input[name=sub]").first.fill(f"{name}@example.org")
            page.get_by_role("button", name="Authorize").click()
            expect(page.locator("h1")).to_contain_text(
                "Collections" if is_let_in else "no account here"
            )
            page.goto(f"{server.url}/openid/back?code=made-up&state=made-up")
            expect(page.locator("h1")).to_contain_text("did not succeed")
