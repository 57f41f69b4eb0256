import re

import copytrail
import pytest
from copytrail import Document
from copytrail.model.score import Review
from copytrail.views.labels import percent
from samples import zipped
from texts import P, Q, around, prose

HOSTILE = "<b>x</b> & y </script><img src=x onerror=alert(1)> {{7*7}}"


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
    page.get_by_text("with nothing to add").click()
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
    assert page.locator("[data-show=identical]").inner_text() == percent(expected.identical)


@pytest.mark.parametrize("quotes", [True, False])
@pytest.mark.parametrize("shortest", [0, 25])
@pytest.mark.parametrize("unticked", [[], [1], [1, 2]])
def test_a_saved_review_gives_the_librarys_figure(case, unticked, shortest, quotes):
    report = case()
    names = [report.sources[number - 1].id for number in unticked]
    expected = case(exclude_sources=names, min_words=shortest, exclude_quotes=not quotes)
    assert Review({}, unticked, shortest, quotes).share(report) == expected.similarity


def test_hostile_text_and_names_stay_text(show):
    text = f"{P} {HOSTILE} {Q}\0\ud800"
    pair = [Document(text, "<b>a.txt"), Document(text, "\"'><img src=x onerror=alert(2)>")]
    for html in (copytrail.compare(*pair).to_html(), copytrail.scan(pair).to_html()):
        page = show(html)
        assert page.locator("b, img").count() == 0
        for pair_view in page.locator(".pair summary").all():
            pair_view.click()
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
    assert page.locator(".passage:visible").count() == 3


def test_a_sets_pairs_sort_and_open(show):
    texts = {"z": P, "m": around(P, 1), "a": around(Q, 2), "b": around(Q, 3, 300)}
    page = show(copytrail.scan([Document(text, name) for name, text in texts.items()]).to_html())
    assert "holds everyone's work" in page.locator(".notice").first.inner_text()
    assert page.locator(".clusters svg").count() == 2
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
    assert "Secret Name, 1999-09-09" in page
    for secret in (str(tmp_path), far, between[:60], between[-60:]):
        assert secret not in page
    cli(*arguments, "--anonymise")
    page = (tmp_path / "p.html").read_text()
    assert "Source 1" in page and not re.search("Quill|Rook|Just before|Secret|1999", page)


def test_a_page_never_replaces_a_document(cli, write):
    file = write("a.txt", P)
    done = cli("check", "--html", "a.txt", "a.txt", "--against", "a.txt")
    assert (done.returncode, file.read_text()) == (2, P)


def test_five_hundred_sources_stay_small(show):
    essay = prose(1500, 1)
    report = copytrail.check(Document(essay, "new"), [Document(essay, f"{n}") for n in range(500)])
    assert len(report.to_html()) < 4_000_000
    assert "Left out of this page" in show(report.to_html()).locator("ul.notice").inner_text()


def test_a_finding_is_dismissed_with_a_reason_and_a_saved_copy_keeps_it(show, case):
    page, report = show(case().to_html()), case()
    page.locator(".reused", has_text="orchard").click()
    page.get_by_role("button", name="Dismiss").click()
    assert page.locator(".dismissed").is_hidden()
    page.get_by_label("Reason for dismissing").fill(HOSTILE)
    page.keyboard.press("Enter")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save a copy").click()
    for shown in (page, show(download.value.path().read_text("utf-8"))):
        assert shown.locator(".score strong").inner_text() == percent(
            report.similarity - 20 / report.words
        )
        assert HOSTILE in shown.locator(".dismissed").inner_text()
        assert shown.locator(".reused", has_text="orchard").count() == 0
        shown.get_by_role("button", name="Restore").click()
        assert shown.locator(".score strong").inner_text() == percent(report.similarity)


def test_findings_are_stepped_through_strongest_source_first(show, case):
    page, seen = show(case().to_html()), []
    for _ in range(3):
        seen.append(page.locator(".reused.chosen").first.get_attribute("data-label"))
        page.get_by_role("button", name="Next").press("Enter")
    assert (seen, page.locator(".strip i").count()) == (["1.1", "1.2", "2.1"], 3)
    page.locator("[data-show=others]").get_by_role("button", name="harbour.txt").click()
    assert page.locator(".passage:visible h2").inner_text() == "3 harbour.txt"


def test_a_source_shows_what_is_known_of_it(show):
    known = {
        "title": "Old Harbours",
        "author": "N. Alder",
        "date": "2021-05-02",
        "doi": "10.1000/x",
    }
    sources = [
        Document(P, "a", known),
        Document(Q, "b", {"url": "javascript:alert(1)", "date": "2020-06"}),
    ]
    report = copytrail.check(
        Document(f"{P} {Q}", "essay", {"author": "Ana Li", "date": "2020"}), sources
    )
    page = show(report.to_html())
    first, second = page.locator(".source").all_inner_texts()
    assert all(part in first for part in ("Old Harbours", "N. Alder, 2021-05-02", "later than"))
    assert "later" not in second
    assert {link.get_attribute("href") for link in page.locator("a").all()} == {
        "https://doi.org/10.1000/x"
    }
    assert all(
        part in page.locator("dl").inner_text()
        for part in ("Ana Li", report.checked, "2 documents")
    )


@pytest.fixture
def class_page(write):
    members = {
        "Nguyễn Thị Minh Khai_1_assignsubmission_file_/essay.txt": around(P, 1),
        "Maximiliane von Hohenberg-Schwarzenfeld_2_assignsubmission_file_/a.txt": around(P, 2, 30),
        "Cy Day_3_assignsubmission_file_/essay.txt": prose(90, 3),
        "Di Fox_4_assignsubmission_file_/essay.pages": "x",
    }
    with pytest.warns(copytrail.SkippedFileWarning):
        return copytrail.scan(write("class.zip", zipped(members))).to_html()


def test_a_row_of_the_class_leads_to_the_students_text(show, class_page):
    page = show(class_page)
    rows = page.locator("#authors tbody tr:visible")
    assert rows.count() == 4 and "not read: essay.pages" in rows.last.inner_text()
    assert "assignsubmission" not in page.locator("main").inner_text()
    page.get_by_label("Find an author").fill("nguyen khai")
    rows.get_by_role("link").press("Enter")
    assert page.locator(".reused:visible").inner_text() == P
    assert "Maximiliane" in page.locator(".passage:visible h2").inner_text()
    page.locator("[name=reason]:visible").fill("Given in the assignment")
    page.get_by_role("button", name="Dismiss").click()
    page.get_by_role("link", name="All authors").click()
    assert rows.locator("td").first.inner_text() == "0%" and "adjusted" in rows.inner_text()


@pytest.mark.parametrize("width", [360, 1280])
def test_pages_fit_and_pass_axe(show, case, class_page, width):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()

    def serious(page):
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        found = axe.run(page, options={"preload": False}).response["violations"]
        return [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")]

    page = show(case().to_html(), width)
    page.locator(".reused").first.click()
    assert serious(page) == []
    page = show(class_page, width)
    assert serious(page) == []
    page.locator("#authors a").first.click()
    assert serious(page) == []
