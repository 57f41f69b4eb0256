import textwrap

import copytrail
import pytest
from copytrail import AddResult, Document, InputError, LeftOut, ReadError, SkippedFileWarning
from copytrail.engine.rules.quotes import quotation_spans
from copytrail.engine.rules.references import reference_spans
from texts import P, Q, around, prose

REFERENCES = [
    "Marsh, A. B., & Quill, C. (2011). Tides of northern harbours. Coasts, 4(2), 11-30.",
    "Alder, Nora. The Stone Wall: A History of the Fleet. Harbour Press, 1998.",
    "[3] D. Finch and E. Rook, “Floods and the shelter of small boats,” in Proc. Coasts, 2019.",
    "4. Wren TA, Lark B. Seasonal flooding of fishing ports. Coast Med. 2005;12:100-9.",
    "Nora Alder and Dan Finch. 2003. Counting small boats. In Proceedings of Maps, pages 5–9.",
    "Coastal Survey Office. (n.d.). Flood maps. https://example.org/flood-maps",
]


def compare(suspect, source, **options):
    return copytrail.compare(Document(suspect), Document(source), **options)


def aside(report):
    return [(report.text[item.start : item.end], item.reason) for item in report.set_aside]


@pytest.mark.parametrize("heading", ["References", "## 7. Works Cited", "BIBLIOGRAPHY:"])
@pytest.mark.parametrize("width", [45, 60, 78, 1000])
@pytest.mark.parametrize("gap", ["\n", "\r\n\r\n"])
def test_a_shared_reference_list_is_set_aside(heading, width, gap):
    entries = (textwrap.fill(entry, width, break_on_hyphens=False) for entry in REFERENCES)
    listing = gap.join([heading, *entries])
    essay, other = (f"{prose(100, n)}\n\n{listing}\n" for n in (1, 2))
    report = compare(essay, other)
    assert (report.similarity, report.words, aside(report)) == (0, 100, [(listing, "references")])
    assert compare(essay, other, keep_references=True).similarity > 0.4


@pytest.mark.parametrize(
    "hidden_there",
    [
        P,
        f"1. In 1998, {P}",
        f"Marsh (2011) wrote that {P}",
        f"Marsh, A. (2011). {P} {Q} {prose(30, 1)}",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_prose_under_the_heading_still_counts(hidden_there, gap):
    essay = gap.join([prose(50, 1), "References", REFERENCES[0], hidden_there, REFERENCES[1]])
    report = compare(essay, P)
    assert report.similarity * report.words == pytest.approx(21)
    assert reference_spans(f"Intro\nReferences\n{hidden_there}\n") == []


@pytest.mark.parametrize("marks", ['""', "“”", "„“", "«»", "‘’", "''", "「」"])
def test_quotations_count_until_they_are_excluded(marks):
    essay = f"{prose(29, 1)} As one account puts it, {marks[0]}{P}{marks[1]} {prose(25, 2)} {Q}"
    source = f"{around(P, 3)} {around(Q, 4, 3000)}"
    report = compare(essay, source)
    assert (report.similarity, report.quoted) == (0.41, 0.21)
    assert [passage.quoted for passage in report.sources[0].passages] == [True, False]
    without = compare(essay, source, exclude_quotes=True)
    assert (without.words, without.similarity, without.quoted) == (79, 20 / 79, 0)
    assert aside(without) == [(f"{marks[0]}{P}{marks[1]}", "quotation")]


@pytest.mark.parametrize(
    "text",
    [
        "It's the sailors' and the pilots' day",
        'a 5" nail and a 3" screw',
        '"Stray\n\nmark" here',
        "the '90s and '80s",
    ],
)
def test_marks_that_are_not_quotations(text):
    assert quotation_spans(Document(text)) == []


def test_a_template_is_set_aside():
    prompt = prose(100, "prompt")
    given = {"templates": Document(prompt)}
    copied = compare(f"{prompt} {P}", f"{prompt} {P}", **given)
    assert (copied.similarity, copied.words, aside(copied)) == (1, 21, [(prompt, "template")])
    assert copied.sources[0].passages[0].text == P
    assert (
        compare(f"{prompt} {Q}", f"{prompt} {P}", **given, sentences=True).sources[0].sentences
        == ()
    )
    assert compare(f"{prompt} {Q}", f"{prompt} {P}", **given).similarity == 0
    with pytest.raises(ReadError, match="no words left"):
        compare(prompt, P, **given)


def test_answers_between_the_questions_of_a_worksheet_stay():
    questions = [prose(15, f"question {n}") for n in range(4)]
    sheet = "\n".join(f"{question}\n{prose(7, n)}" for n, question in enumerate(questions))
    assert compare(sheet, P, templates=[Document("\n".join(questions))]).words == 28


def test_what_a_rule_leaves_out_stays_visible():
    sources = [
        Document(P, "/x/drafts/a.txt", {"date": "2024-06-02"}),
        Document(Q, "/x/final/b.txt", {"date": "2024-06-01"}),
        Document(around(Q, 1), "undated"),
    ]

    def check(**rule):
        report = copytrail.check(Document(f"{P} {prose(59, 2)} {Q}"), sources, **rule)
        return report.similarity, [source.id for source in report.sources], report.left_out

    for rule, reason in [
        ({"before": "2024-06-01"}, "later"),
        ({"exclude_sources": "drafts"}, "excluded"),
    ]:
        assert check(**rule) == (
            0.2,
            ["/x/final/b.txt", "undated"],
            (LeftOut("/x/drafts/a.txt", reason, 1, 21),),
        )
    assert check(exclude_sources=["*.txt"])[1] == ["undated"]
    assert check(min_words=21)[:2] == (0.21, ["/x/drafts/a.txt"])


def test_a_draft_cannot_hide_a_real_source():
    essay = f"{P} {prose(59, 1)} {Q}"
    sources = [
        Document(essay, "draft", {"author": " LI,  ana"}),
        Document(P, "real", {"author": "Ben"}),
    ]
    report = copytrail.check(Document(essay, "essay", {"author": "Ana Li"}), sources)
    assert [(s.id, s.unique, s.same_author) for s in report.sources] == [
        ("real", 0.21, False),
        ("draft", 0.79, True),
    ]
    assert (report.similarity, report.same_author) == (1, 0.79)


@pytest.mark.parametrize("meta", [{}, {"author": ""}, {"author": None}, {"author": "Unknown"}])
def test_an_unknown_author_equals_nobody(meta):
    assert copytrail.compare(Document(P, "a", meta), Document(P, "b", meta)).same_author == 0


def test_metadata_from_a_table(archive, write):
    files = [write("in/a.txt", P), write("in/b.txt", around(P, 1))]
    archive.add(files)
    table = write(
        "meta.csv", "\ufeffFile;Author;Date\r\nin\\a.txt;Ana;31.01.2024\r\nb.txt;Ana;\r\n"
    )
    assert archive.add(files, metadata=table) == AddResult(changed=2)
    assert archive.add(files) == archive.add(files, metadata=table) == AddResult(unchanged=2)
    assert archive.get(files[0]).meta == {"author": "Ana", "date": "2024-01-31"}
    assert archive.check(files[0]).same_author == 1
    with pytest.warns(SkippedFileWarning, match="c.txt: is in the metadata but matches no"):
        archive.add(files, metadata={"c.txt": {"author": "Cy"}})
    with pytest.raises(InputError, match="row 2: the date '01/02/2024' is unclear"):
        archive.add(files, metadata=write("meta.csv", "file,date\na.txt,01/02/2024\n"))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (P.replace("o", "о").replace("e", "е"), "lookalike-letters"),
        (P.replace("o", "ο"), "lookalike-letters"),
        (P.replace("e", "e\u200b"), "invisible-characters"),
        ("".join(chr(ord(c) + 0xFEE0) if c.isalpha() else c for c in P), "full-width-letters"),
    ],
)
def test_a_disguise_is_seen_through_and_flagged(text, kind):
    report = compare(text, P)
    assert (report.similarity, report.sources[0].passages[0].kind) == (1, "verbatim")
    assert {flag.kind for flag in report.flags} == {kind}
    assert not any(text[flag.start : flag.end].isascii() for flag in report.flags)


@pytest.mark.parametrize(
    "text",
    [
        "Старая гавань открылась в XIX веке, а сор у стены убрали. См. PDF-файл в Wordе.",
        "من می\u200cخواهم به خانه\u200cها بروم",
        "Our family 👨\u200d👩\u200d👧 went home",
        "The α-helix is 5 μm long, and TNFα, IκBα, ΔG and σx were measured",
        "ＮＨＫのニュースを見た",
        "Die Auf\u200clage ist ver\u00adgriffen",
        "The Russian word сор means litter",
        "חיפשתי בGoogle וYahoo אתמול",
    ],
)
def test_ordinary_writing_raises_no_flag(text):
    assert compare(text, P).flags == ()


def test_the_terminal_shows_what_was_set_aside(cli, write):
    write("essay.txt", f'{Q} "{P.replace("o", "о")}"\n\nReferences\n{REFERENCES[0]}\n')
    write("source.txt", P)
    write("prompt.txt", Q)
    shown = cli("compare", "essay.txt", "source.txt", "--template", "prompt.txt").stdout
    for expected in ("100% quoted", "Flag: look-alike", "template (", "references ("):
        assert expected in shown


def test_excluding_a_quotation_keeps_the_copying_beside_it():
    quoted, copied = prose(400, 1), prose(90, 2)
    report = compare(
        f'{prose(50, 3)} "{quoted}" {copied}', f"{quoted} {copied}", exclude_quotes=True
    )
    assert (report.words, report.similarity) == (140, 90 / 140)


@pytest.mark.parametrize(
    "section",
    [
        "Literature\n\nNora Alder (1775-1817) was a novelist known for six books. They are short.",
        "参考文献\n\n张三（2019）认为港口办公室在春天首次开放，当时洪水迫使渔船躲在旧石墙后面。",
        f"References\n{REFERENCES[0]}\n" + f"{P.upper()}\n" * 50,
        "References\nSee below.\n" + "港" * 300_000 + "。",
        "Sources\n" * 20_000,
        f"References\n[1] Alder, N. (2011). {P}\n[2] Alder, N. (2012). {Q}",
    ],
    ids=[
        "a biography",
        "Chinese prose",
        "capitals",
        "one long line",
        "only headings",
        "prose behind a name",
    ],
)
def test_what_only_resembles_references(section):
    assert sum(end - start for start, end in reference_spans(section)) <= 11 + len(
        REFERENCES[0]
    ) * ("Marsh" in section)


def test_chinese_references():
    text = "参考文献\n[1] 张三, 李四. 北方港口的潮汐记录[J]. 海岸学报, 2011, 4(2): 11-30."
    assert reference_spans(text) == [(0, len(text))]


def test_a_template_does_not_make_a_profile_call_a_pair_similar():
    prompt = prose(300, "prompt")
    essays = [Document(f"{prompt} {text}") for text in (P, Q)]
    profile = copytrail.Profile("cosine-2", 0.6)
    assert len(copytrail.scan(essays, profile=profile).pairs) == 1
    assert copytrail.scan(essays, profile=profile, templates=Document(prompt)).pairs == ()


@pytest.mark.parametrize(
    ("pattern", "kept"),
    [
        ("*draft*", ["final.txt", "old/b.txt"]),
        ("drafts-2024", ["a draft.txt", "final.txt", "old/b.txt"]),
        ("old", ["a draft.txt", "final.txt"]),
        ("./old/", ["a draft.txt", "final.txt"]),
        ("drafts-2024/old", ["a draft.txt", "final.txt"]),
        ("*/old/*", ["a draft.txt", "final.txt"]),
        ("{here}/*l.txt", ["a draft.txt", "old/b.txt"]),
        ("{here}", []),
    ],
)
def test_a_pattern_does_not_fit_the_working_folder(write, tmp_path, monkeypatch, pattern, kept):
    here = tmp_path / "drafts-2024"
    for name in ("a draft.txt", "final.txt", "old/b.txt"):
        write(f"drafts-2024/{name}", P)
    monkeypatch.chdir(here)
    report = copytrail.check(Document(P), ".", exclude_sources=pattern.format(here=here))
    assert [source.id for source in report.sources] == [str(here / name) for name in kept]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('file,author\na.txt,"Ana\nb.txt,Ben\n', "row 2: a quotation mark is opened"),
        ('file,author\na.txt,"Ana\nb.txt,Ben\nc.txt,"Li, Cy"\n', "row 2: a quotation mark"),
        ("file,author\r\n\r\n", "no rows below its header"),
    ],
)
def test_no_row_of_metadata_is_swallowed(archive, write, table, cause):
    with pytest.raises(InputError, match=cause):
        archive.add(write("a.txt", P), metadata=write("meta.csv", table))
    archive.add(write("a.txt", P), metadata=write("meta.csv", 'file,note\na.txt,"two\nlines"\n'))
    assert archive.entries()[0].meta == {"note": "two\nlines"}
