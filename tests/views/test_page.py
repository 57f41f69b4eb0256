import re
import shutil

import copytrail
import pytest
from copytrail import Document
from copytrail.views.labels import percent
from texts import P, Q, around, prose

HOSTILE = "<b>x</b> & y </script><img src=x onerror=alert(1)> {{7*7}}"


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def show(browser, write):
    context, faults = browser.new_context(offline=True), []

    def open_page(html, width=1280):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("dialog", lambda dialog: faults.append("a script ran"))
        page.goto(write("page.html", html).as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []


@pytest.fixture
def case():
    long = prose(70, "long")
    essay = f'Café 😀\r\n\r\n{P} {prose(50, 1)} He wrote, "{Q}" {prose(50, 2)} {long}'
    sources = [
        Document(f"{around(long, 3)} {prose(2500, 4)} {P}", "/home/ana/big.txt"),
        Document(around(P, 5), "/home/ana/harbour.txt", {"author": "Secret Name"}),
        Document(around(Q, 7), "/home/ana/orchard.txt"),
    ]
    return lambda **rules: copytrail.check(Document(essay, "/home/ana/essay.txt"), sources, **rules)


def test_choosing_a_passage_shows_its_source(show, case):
    page = show(case().to_html())
    assert page.locator(".reused").first.text_content() == P
    page.locator(".reused", has_text="orchard").click()
    assert page.locator(".passage:visible h2").all_inner_texts() == ["2 orchard.txt"]
    assert page.locator(".passage:visible mark").all_inner_texts() == [Q[:-1]] * 2


def test_the_keyboard_reaches_every_passage(show, case):
    page = show(case().to_html())
    page.locator(".reused").first.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert "orchard.txt" in page.locator(".passage:visible").inner_text()


@pytest.mark.parametrize(
    ("unticked", "rules"),
    [
        (["big.txt"], {"exclude_sources": "big.txt"}),
        (["Count quotations"], {"exclude_quotes": True}),
        (["Count short matches"], {"min_words": 25}),
        (["big.txt", "Count quotations"], {"exclude_sources": "big.txt", "exclude_quotes": True}),
    ],
)
def test_unticking_gives_the_librarys_figures(show, case, unticked, rules):
    page, expected = show(case().to_html()), case(**rules)
    for label in unticked:
        page.get_by_role("checkbox", name=label).uncheck()
    assert expected.similarity < case().similarity
    assert (
        page.locator(".score")
        .inner_text()
        .startswith(f"{percent(expected.similarity)} similar of {expected.words} words")
    )
    for source in expected.sources:
        cells = page.locator(".source", has_text=source.id.split("/")[-1]).locator("td")
        assert cells.all_inner_texts()[1:3] == [percent(source.similarity), percent(source.unique)]


def test_hostile_text_and_names_stay_text(show):
    text = f"{P} {HOSTILE} {Q}\0\ud800"
    pair = [Document(text, "<b>a.txt"), Document(text, "\"'><img src=x onerror=alert(2)>")]
    for html in (copytrail.compare(*pair).to_html(), copytrail.scan(pair).to_html()):
        page = show(html)
        assert page.locator("b, img").count() == 0
        assert HOSTILE in page.locator("main").inner_text()
        assert pair[1].id in page.locator("main").inner_text()


def test_narrow_right_to_left_and_in_print(show, case):
    arabic = "افتتح مكتب الميناء لأول مرة في الربيع عندما أجبرت الفيضانات أسطول الصيد على الاحتماء"
    page = show(copytrail.compare(Document(arabic), Document(arabic)).to_html(), width=360)
    page.locator(".reused").click()
    assert page.locator(".text").evaluate("e => getComputedStyle(e).direction") == "rtl"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator(".passage:visible").count() == 1
    page = show(case().to_html())
    page.emulate_media(media="print")
    assert page.locator(".passage:visible").count() == 4


def test_a_sets_pairs_sort_and_open(show):
    texts = {"z": P, "m": around(P, 1), "a": around(Q, 2), "b": around(Q, 3, 300)}
    page = show(copytrail.scan([Document(text, name) for name, text in texts.items()]).to_html())
    assert "holds everyone's work" in page.locator(".notice").first.inner_text()
    assert page.locator("svg").count() == 2
    page.get_by_role("button", name="Document A").click()
    assert page.locator("#pairs td:nth-child(2)").all_inner_texts() == ["a", "z"]
    page.locator("#pairs a").first.click()
    assert Q in page.locator("#pair2").inner_text()


def test_a_report_shows_itself_in_a_notebook(show, case):
    frame = show(case()._repr_html_()).frame_locator("iframe")
    frame.locator(".reused", has_text="orchard").click()
    assert "orchard.txt" in frame.locator(".passage:visible").inner_text()


def test_a_page_can_be_sent_to_the_author(cli, write, tmp_path):
    far, between = "Far before it.", prose(300, "between")
    write("in/Zoe Quill.txt", f"{far} Just before it. {P} Just after. {between} Then this. {Q}")
    write("in/Yan Rook.txt", "")
    write("essay.txt", f"{P} {Q}")
    write("meta.csv", "file,author,date\nZoe Quill.txt,Secret Name,1999-09-09\n")
    arguments = [
        "check",
        "essay.txt",
        "--against",
        "in",
        "--metadata",
        "meta.csv",
        "--html",
        "p.html",
    ]
    cli(*arguments)
    page = (tmp_path / "p.html").read_text()
    assert "Just before it." in page and "Zoe Quill.txt" in page and "Yan Rook.txt" in page
    for secret in (str(tmp_path), "Secret Name", "1999", far, between[:60], between[-60:]):
        assert secret not in page
    cli(*arguments, "--anonymise")
    page = (tmp_path / "p.html").read_text()
    assert "Source 1" in page and not re.search("Quill|Rook|Just before", page)


def test_a_page_never_replaces_a_document(cli, write):
    file = write("a.txt", P)
    done = cli("check", "--html", "a.txt", "a.txt", "--against", "a.txt")
    assert (done.returncode, file.read_text()) == (2, P)


def test_five_hundred_sources_stay_small(show):
    essay = prose(1500, 1)
    report = copytrail.check(Document(essay, "new"), [Document(essay, f"{n}") for n in range(500)])
    assert len(report.to_html()) < 4_000_000
    assert "Left out of this page" in show(report.to_html()).locator("ul.notice").inner_text()
