"""Who is credited, what is common, and who is the same person."""

import json
from dataclasses import replace

import copytrail
import pytest
from copytrail import Archive, Document, check, scan
from copytrail.views.names import citations
from coursework import moodle
from samples import zipped
from texts import P, Q, around, prose

COPIED = prose(150, "copied")


def holders(count, passage=COPIED, **meta):
    return [Document(around(passage, f"holder {n}", 300), f"h{n}", meta) for n in range(count)]


def essay(*passages):
    return Document(
        "\n\n".join(around(passage, f"essay {n}", 100) for n, passage in enumerate(passages)),
        "essay",
    )


def credited(report):
    return [(finding.source, finding.common) for finding in report.findings]


@pytest.mark.parametrize(("count", "is_common"), [(2, False), (3, True), (12, True)])
def test_wording_that_three_hold_is_common_and_counts(count, is_common):
    report = check(essay(COPIED), holders(count))
    [finding] = report.findings
    assert (finding.words, finding.common, finding.holders) == (150, is_common, count)
    assert report.common == report.similarity * is_common and len(finding.also_in) == count - 1


def test_one_person_or_one_work_is_one_holder():
    assert check(essay(COPIED), holders(5, author="Ana")).findings[0].holders == 1
    opening, rest = prose(1500, "opening"), prose(9000, "rest")
    mirrors = [Document(f"Site {n}\n\n{opening}\n\n{rest}") for n in range(4)]
    report = check(Document(f"{opening}\n\n{prose(300, 1)}"), mirrors)
    assert (round(report.similarity, 2), report.common) == (0.83, 0)


def test_the_origin_has_it_unquoted():
    quoting = holders(3, f'The article says, "{P}"')
    report = check(essay(f"The article says, {P}"), [*quoting, Document(around(P, 9), "origin")])
    assert credited(report) == [("origin", False)]


def test_the_origin_is_the_earliest():
    later = holders(3, f"So then {COPIED}", date="2020")
    first = Document(around(COPIED, 9), "z", {"date": "2001"})
    assert check(essay(f"So then {COPIED}"), [*later, first]).findings[0].source == "z"


def test_the_origin_has_all_the_excerpts():
    excerpts = [prose(16, f"excerpt {n}") + " " + prose(60, f"more {n}") for n in range(6)]
    article = Document("\n\n".join(around(own, n) for n, own in enumerate(excerpts)), "z")
    past = [
        Document(
            around(f"{excerpts[n % 6]} {excerpts[(n + 1) % 6]} {excerpts[(n + 3) % 6]}", n, 150),
            f"{n}",
        )
        for n in range(18)
    ]
    report = check(essay(prose(16, "excerpt 0")), [*past, article])
    assert credited(report) == [("z", False)] and [s.id for s in report.sources] == ["z"]
    assert len(report.findings[0].also_in) == 9


def test_exact_evidence_goes_before_the_reach_of_a_loose_match():
    loose = " ".join("other" if n % 3 == 2 else word for n, word in enumerate(prose(90, 5).split()))
    big = Document(
        f"{COPIED * 2}\n\n{prose(900, 1)}\n\n{loose.replace(' other ', ' other more ')}", "big"
    )
    report = check(essay(COPIED, prose(90, 5)), [big, Document(around(prose(90, 5), 2), "exact")])
    assert credited(report) == [("big", False), ("exact", False)]


def test_a_stranger_who_rewords_the_same_reading_adds_nothing():
    tail = prose(6, "tail").lower()
    reading, stranger = Document(around(COPIED, 1), "reading"), holders(1, f"{COPIED[:400]} {tail}")
    ours = essay(f"{COPIED[:400]} and also {tail}")
    report = check(ours, stranger, readings=reading)
    assert report.similarity == report.from_readings == check(ours, reading).similarity
    assert [(item.id, item.reason) for item in report.left_out] == [("h0", "explained")]
    assert scan([ours, *stranger], readings=reading).pairs == ()


def test_a_reading_is_never_stock():
    formula = prose(15, "formula")
    assert check(essay(formula), holders(6, formula)).similarity == 0
    report = check(essay(formula), holders(6, formula), readings=Document(around(formula, 1), "r"))
    assert credited(report) == [("r", False)] and report.from_readings == report.similarity


@pytest.mark.parametrize(("copiers", "is_prompt"), [(23, False), (24, True)])
def test_a_prompt_takes_four_in_five(copiers, is_prompt):
    work = [Document(f"{COPIED * (n < copiers)} {prose(400, n)}", f"{n:02}") for n in range(30)]
    result = scan(work)
    assert (result.reports[0].similarity == 0) == is_prompt
    assert [(own.documents, own.set_aside) for own in result.likely_templates] == [
        (copiers, is_prompt)
    ]


@pytest.mark.parametrize("mirrors", [1, 4])
def test_an_opening_that_one_outside_work_has_is_no_prompt(mirrors):
    work = [Document(f"{COPIED} {prose(400, n)}", f"{n}") for n in range(10)]
    web = [Document(f"{around(COPIED, 'web', 400)} Site {n}", f"web {n}") for n in range(mirrors)]
    result = scan(work, web)
    assert {(row.top_source, row.common) for row in result.authors} == {("web 0", 0)}
    assert all(pair.archived for pair in result.pairs)


def test_a_question_that_some_repeat_is_pointed_out():
    work = [Document(f"{COPIED * (n < 12)} {prose(250, n)}", f"{n:02}") for n in range(30)]
    result = scan(work)
    assert [(own.text, own.documents) for own in result.likely_templates] == [(COPIED, 12)]
    assert all(pair.common for pair in result.pairs) and len(result.clusters[0].documents) == 12
    page = result.to_html()
    assert 'id="pairs"' not in page and "The 66 pairs that share nothing else" in page


def test_results_that_are_copied_with_other_figures_count():
    results = (
        "A total of {} patients were enrolled at Leeds General Infirmary between March {} and June "
        "{}. The mean age was {} years (SD {}), and {} were men. Of these, {} relapsed and {} died."
    )
    ours, theirs = (results.format(*range(start, start + 80, 10)) for start in (11, 312))
    assert check(essay(ours), Document(around(theirs, 1, 500))).similarity > 0.1


def test_matched_references_are_listed_as_left_out():
    entries = "\n".join(
        f"Marsh, A. ({2010 + n}). {prose(8, n)[:-1]}. Coasts, {n + 1}(2), 11-30." for n in range(4)
    )
    ours, theirs = (f"{around(P, n)}\n\nReferences\n{entries}" for n in (1, 2))
    report = check(Document(ours), Document(theirs, "s"))
    assert [(item.id, item.reason) for item in report.left_out] == [("s", "references")]
    [row] = scan(Document(f"{Q}\n\nReferences\n{entries}"), Document(P)).authors
    assert row.notes[0].endswith("of the text is set aside (references).") and row.set_aside > 0.5


def test_namesakes_with_other_ids_are_two_people():
    def work(name, number, text):
        return Document(text, name, {"author": "Wei Wang", "Student ID": number})

    result = scan([work("a", 1, COPIED), work("a2", 1, COPIED), work("b", 2, COPIED)])
    assert [(row.author, row.documents, row.similarity) for row in result.authors] == [
        ("Wei Wang (1)", ("a", "a2"), 1),
        ("Wei Wang (2)", ("b",), 1),
    ]


@pytest.mark.parametrize("way", ["scan", "check"])
def test_a_groups_work_for_each_member_is_one_hand_in(write, way):
    groups = {
        "North": (1, "Ilse", "Jo-Ann"),
        "Team-East": (2, "Luc", "Kai"),
        "Team-West": (2, "Ada", "Oz"),
    }
    files = {
        moodle(f"{group}-{member}", 10 * seed + len(member)): prose(170, seed)
        for group, (seed, *members) in groups.items()
        for member in members
    }
    export = write("class.zip", zipped(files))
    reports = scan(export).reports if way == "scan" else copytrail.check_many(export, export)
    assert {(r.meta["author"][0], r.similarity) for r in reports} == {
        *(("North", 0), ("Team-East", 1), ("Team-West", 1))
    }


def test_two_with_a_hyphen_in_their_names_are_no_group(write):
    names = ["Anne-Marie Roy", "Anne-Sophie Day", "Ben Li", "Cy Fox"]
    files = {moodle(name, n): prose(170, max(n, 1)) for n, name in enumerate(names)}
    assert len(scan(write("class.zip", zipped(files))).pairs) == 1


def test_an_export_that_is_numbered_anew_replaces_nobody(archive, write, notices):
    def export(author, text):
        return write("subs.jsonl", json.dumps({"id": 1, "author": author, "text": text}))

    archive.add(export("Ana", P))
    assert archive.check(export("Ben", P)).similarity == 1
    archive.add(export("Cy", Q))
    assert (archive.get("1", 1).text, [notice.code for notice in notices]) == (P, ["other-author"])
    archive.add(export("Cy Day", Q), replace=True)
    assert [entry.meta["author"] for entry in archive.entries()] == ["Ana", "Cy Day"]


def test_a_report_says_when_only_a_number_made_a_text_itself():
    archive = Archive.in_memory()
    archive.add({0: P, "named": Q, 2: COPIED})
    codes = [[n.code for n in report.notices] for report in archive.check_many({0: P, "named": Q})]
    assert codes == [["taken-for-itself"], []]


@pytest.mark.filterwarnings("ignore::copytrail.errors.SkippedFileWarning")
def test_a_report_says_what_could_not_be_searched(archive, write):
    good, bad = write("in/a.txt", Q), write("in/b.docx", b"PK\3\4junk")
    for against, options in (([bad, good], {}), ([archive, good], {}), (good, {"readings": bad})):
        assert [n.code for n in check(Document(P), against, **options).notices] == ["not-searched"]
        result = scan(Document(P), against, **options)
        assert [n.code for n in result.notices] == ["not-searched"] and not result.authors[0].notes


def test_several_short_passages_that_the_same_few_have_are_common():
    def edited(n, seed):
        words = prose(45, f"ring {n}").split()
        return " ".join(f"x{seed}y{at}" if at % 13 == 12 else w for at, w in enumerate(words))

    def ring(seed, count):
        return "\n\n".join(around(edited(n, seed), f"{seed} {n}", 150) for n in range(count))

    others = [Document(ring(seed, 4)) for seed in range(3)]
    report = check(Document(ring(9, 4)), others)
    assert report.common == report.similarity > 0.1
    assert check(Document(ring(9, 1)), others).similarity == 0


def test_who_hands_in_the_reading_is_no_source_for_those_who_quote_it(write):
    reading = around(COPIED, "reading", 300)
    work = {moodle(f"Ana {n}", n): around(f'"{COPIED}"', n, 300) for n in range(3)}
    work[moodle("Ben", 9)] = f"My essay\n\n{reading}"
    result = scan(write("class.zip", zipped(work)), readings=Document(reading))
    assert not result.pairs and all(row.from_readings for row in result.authors)


@pytest.mark.parametrize(
    ("ours", "theirs", "is_same"),
    [
        ({"id": 1}, {"id": 2}, True),
        ({"student_id": "007"}, {"Student ID": 7}, True),
        ({"student_id": 7}, {"email": "ana@example.org"}, True),
        ({"student_id": 7, "email": "ana@example.org"}, {"student_id": 8}, False),
    ],
)
def test_only_ids_of_one_kind_tell_namesakes_apart(ours, theirs, is_same):
    a, b = (Document(COPIED, n, {"author": "Ana"} | m) for n, m in (("a", ours), ("b", theirs)))
    assert check(a, b).sources[0].same_author == is_same


def test_a_class_of_two_with_hyphens_in_their_names_is_no_group(write):
    work = {moodle(name, n): COPIED for n, name in enumerate(("Anne-Marie Roy", "Anne-Lise Roy"))}
    assert [row.similarity for row in scan(write("class.zip", zipped(work))).authors] == [1, 1]


def opening_with(passage, names):
    return {name: f"{passage}\n\n{prose(400, name)}" for name in names}


def test_an_opening_from_one_of_last_years_essays_is_no_prompt(write):
    work = opening_with(COPIED, [moodle(f"Ana {n}", n) for n in range(5)])
    old = opening_with(COPIED, [moodle("Gus", 50)]) | {moodle("Hal", 51): prose(500, "hal")}
    result = scan(write("class.zip", zipped(work)), write("old.zip", zipped(old)))
    assert {round(report.similarity * report.words) for report in result.reports} == {150}


def test_an_opening_from_the_middle_of_several_works_is_no_prompt(write):
    work = write("class.zip", zipped(opening_with(COPIED, [moodle("Ana", n) for n in range(5)])))
    sites = [Document(around(COPIED, n, 900)) for n in range(3)]
    assert {round(r.similarity * r.words) for r in scan(work, sites).reports} == {150}


def test_mirrors_beside_the_essay_are_no_class(write):
    source = f"{COPIED}\n\n{prose(1500, 'rest')}"
    for n in range(3):
        write(f"all/mirror{n}.txt", f"{source}\n\nSite {n}")
    path = write("all/essay.txt", f"{COPIED}\n\n{prose(350, 1)}")
    assert check(path, path.parent).similarity == 0.3


@pytest.mark.parametrize(
    "names",
    [
        [*(moodle(f"Ana {n}", n) for n in range(8)), "late.txt"],
        [f"{'AB'[n % 2]}/{moodle(f'Ana {n}', n)}" for n in range(6)],
    ],
    ids=["a stray file", "two sections"],
)
def test_check_and_scan_take_the_same_files_for_the_class(write, tmp_path, names):
    paths = [write(f"all/{name}", text) for name, text in opening_with(P, names).items()]
    reports = [*scan(tmp_path / "all").reports, *copytrail.check_many(paths, tmp_path / "all")]
    assert {(report.similarity, report.words) for report in reports} == {(0, 400)}


def test_a_title_that_a_source_mentions_stays_a_reference():
    title = "Robert Duffer. Paris bans driving due to smog."
    entries = (
        "Works Cited\n\n"
        'Duffer, Robert. "Paris bans driving due to smog." Chicago Tribune, 2014.\n\n'
        'Selsky, Andrew. "Car-free day is spinning into a big hit." The Seattle Times, 2002.'
    )
    source = f"{prose(200, 1)} As it was said by the writer {title} {prose(20, 2)}\n\n{entries}"
    assert check(Document(f"{prose(200, 3)}\n\n{entries}"), Document(source)).similarity == 0


def test_prose_between_headings_is_no_title():
    sentence = (
        "No one shall be deprived of his nationality nor denied the right to change it at will."
    )
    entry = f"Smith, J. (2019). {sentence} London: Penguin."
    source = f"{prose(200, 1)}\n\nArticle 15\n\n{sentence}\n\nArticle 16\n\n{prose(200, 2)}"
    report = check(Document(f"{prose(200, 3)}\n\nReferences\n\n{entry}"), Document(source))
    assert [finding.words for finding in report.findings] == [17]


@pytest.mark.parametrize(
    "entry",
    [
        "Nguyễn Văn An (2015), Giáo trình kinh tế học vĩ mô, Nxb Giáo dục, Hà Nội.",
        "Rossi U. (1977), Come si scrive una storia del porto, Bompiani, Milano.",
        "MARTIN Pierre, La marée : critique sociale du jugement, Paris, Minuit, 1979.",
        "Об охране северных портов: закон от 29.12.2012 // Российская газета. 2012. № 53.",
    ],
)
def test_entries_with_only_commas_or_without_an_author(entry):
    assert check(Document(f"{P}\n\nReferences\n\n{entry}"), Document(Q)).words == len(P.split())


def test_a_companys_name_does_not_end_a_statement():
    statement = (
        "Conflicts of Interest\n\nThe authors advise Harbour Pty. Ltd., which is a company that "
        "builds and sells tide gauges. The authors alone made the decision to publish this article."
    )
    ours, theirs = (Document(f"{prose(300, n)}\n\n{statement}") for n in (1, 2))
    assert check(ours, theirs).similarity == 0


def test_a_source_that_adds_only_common_wording_is_shown_as_such():
    report = check(essay(COPIED), holders(3))
    unmarked = replace(report, sources=tuple(replace(s, common=None) for s in report.sources))
    assert [cited.tags for cited in citations(unmarked)] == [("common wording",), (), ()]
