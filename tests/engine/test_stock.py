"""What is no evidence is set aside, and nothing that is."""

import pytest
from copytrail import Archive, Document, check, compare, read_bytes, scan
from samples import docx, paragraph, run
from texts import P, Q, prose

ROADMAP = (
    "The remainder of this paper is organised as follows: the next section reviews earlier work "
    "and draws conclusions."
)
THANKS = (
    "We thank the anonymous reviewers for their helpful comments on an earlier draft. This work "
    "was supported by the Harbour Research Council under grant HR-20417."
)
DECLARATION = (
    "I declare that this essay is entirely my own work and that it has not been submitted for "
    "any other degree."
)
PROMPT = prose(90, "prompt")
COPIED = prose(150, "copied")


def essay(n, start="", middle="", end=""):
    parts = start, prose(300, f"first {n}"), middle, prose(300, f"second {n}"), end
    return Document("\n\n".join(filter(None, parts)), f"essay-{n}")


def cover(n):
    return (
        "University of the Northern Coast\nDepartment of Maritime History\n"
        f"Course: Harbours and Their Towns 204\nName: Student {n}\nStudent number: 10{n}\n"
        f"Submitted to the Board of Examiners\nDate: 3 March 2026\n\n{DECLARATION}"
    )


def aside(report):
    return {item.reason for item in report.set_aside}


def test_stock_wording_is_set_aside_and_stays_visible():
    others = [essay(n, middle=ROADMAP) for n in range(5)]
    report = check(essay("new", middle=ROADMAP), others)
    [item] = report.set_aside
    assert (report.similarity, report.sources, item.reason) == (0, (), "stock")
    assert report.text[item.start : item.end] == ROADMAP
    assert [(left.reason, left.places) for left in report.left_out] == [
        ("stock", ((item.start, item.end),))
    ] * 5
    kept = check(essay("new", middle=ROADMAP), others, keep_stock=True)
    assert (len(kept.sources), kept.set_aside, len(kept.findings[0].also_in)) == (5, (), 4)


def test_versions_of_one_work_make_nothing_stock():
    text = essay(0, middle=P).text
    versions = [Document(f"{prose(9, n)} {text}", f"v{n}") for n in range(5)]
    assert len(check(essay("new", middle=P), versions).sources) == 5


def test_stock_wording_counts_beside_more_from_the_same_source():
    others = [essay(n, middle=ROADMAP, end=COPIED * (n == 0)) for n in range(5)]
    report = check(essay("new", middle=ROADMAP, end=COPIED), others)
    assert ([len(source.passages) for source in report.sources], report.set_aside) == ([2], ())


def test_a_patchwork_of_popular_sentences_counts():
    sentences = [prose(25, f"popular {n}") for n in range(12)]
    others = [essay(n, middle=sentences[n % 12]) for n in range(48)]
    assert check(Document(" ".join(sentences)), others).similarity == 1


@pytest.mark.parametrize(
    ("reason", "place", "text"),
    [
        ("acknowledgements", "end", f"Acknowledgements\n\n{THANKS}"),
        ("acknowledgements", "middle", THANKS),
        ("front-matter", "start", cover(1)),
        (
            "citations",
            "middle",
            "(Harlow and Otten, 2014; Ibarra et al., 2009; Kessler, 2018; Novak and Sato, 2016)",
        ),
        ("stock", "middle", "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1 10 20 30 40 50 60"),
    ],
)
def test_what_every_paper_has(reason, place, text):
    ours, theirs = (essay(n, **{place: text}) for n in (1, 2))
    report = compare(ours, theirs)
    assert (report.similarity, aside(report)) == (0, {reason})
    assert [item.reason for item in report.left_out] == [reason]
    assert compare(ours, theirs, keep_stock=True).similarity > 0


@pytest.mark.parametrize(
    "text",
    [
        "We acknowledge that the sample is small, and the findings are supported by little else.",
        "Thanks to the new railway, the harbour was supported by a steady trade from the north.",
        "I thank you, she said, and I confirm that the boat will leave before the evening tide.",
        "The fog comes\non little cat feet\nIt sits looking\nover harbour and city",
    ],
)
def test_prose_that_only_sounds_like_it(text):
    assert compare(essay(1, start=text), essay(2)).set_aside == ()


def test_copied_prose_counts_wherever_it_is_put():
    note = f'<w:footnote w:id="1">{paragraph(run(COPIED))}</w:footnote>'
    body = paragraph(run(prose(300, 1)), '<w:r><w:footnoteReference w:id="1"/></w:r>')
    documents = [
        essay(1, end=f"Acknowledgements\n\n{THANKS} {COPIED}"),
        essay(1, end=f"References\n\n{COPIED}"),
        essay(1, start=f"{cover(1)}\n\n{COPIED}"),
        essay(
            1, start=f"Contents\n\n{COPIED} ........ 3\n\nMethods ........ 4\n\nResults ........ 5"
        ),
        read_bytes(docx(body, footnotes=note), "essay.docx"),
    ]
    for document in documents:
        report = compare(document, Document(COPIED))
        assert round(report.similarity * report.words) == 150


def results(company, figures):
    form = "{} REPORTS\nShr {} cts vs {} cts\nNet {},000 vs {},000\nRevs {} mln vs {} mln"
    form += "\nYear\nShr {} cts vs {} cts\nAvg shrs {} mln vs {} mln"
    return Document(form.format(company, *figures), company)


def test_a_form_with_other_particulars_is_no_copy_and_a_corrected_one_is():
    first = results("NORTHERN HARBOUR CORP", range(11, 110, 7))
    ours = results("ORCHARD RAILWAY CORP", range(200, 300, 9))
    others = [first, results("LOWLAND FERRY CORP", range(400, 500, 9))]
    assert check(ours, others).similarity == 0
    # With one filling, and its copies, nothing shows that it is a form.
    assert check(ours, [first, Document(first.text, "mirror")]).similarity == 1
    assert (
        compare(results("NORTHERN HARBOUR CORP", [5, *range(18, 110, 7)]), first).similarity > 0.8
    )


def test_a_table_of_real_figures_is_evidence():
    table = " ".join(str(n**3 % 9973) for n in range(40, 120))
    assert compare(essay(1, middle=table), essay(2, middle=table)).sources[0].passages


def test_the_first_line_of_an_abstract_is_no_title():
    top = "On Tides\n\nNora Alder\nUniversity of the Northern Coast\n\nAbstract"
    first = (
        "Tidal Range Estimation (TRE) is the Task\nwhich harbour masters have always found hard."
    )
    report = check(essay(1, f"{top}\n\n{first}"), [essay(2)])
    assert [report.text[item.start : item.end] for item in report.set_aside] == [top]


def test_a_class_with_a_cover_page_and_a_prompt_has_no_pairs_but_the_real_one():
    start = [f"{cover(n)}\n\n{PROMPT}" for n in range(21)]
    essays = [essay(n, start[n], COPIED * (n < 2)) for n in range(21)]
    result = scan(essays)
    assert [{pair.a, pair.b} for pair in result.pairs] == [{"essay-0", "essay-1"}]
    assert [template.set_aside for template in result.likely_templates] == [True]
    assert check(essays[5], essays).similarity == 0
    assert len(scan(essays, keep_stock=True).pairs) == 210


def handed_in(n, *texts):
    return [Document(text, f"{n}-{k}", {"author": f"S{n}"}) for k, text in enumerate(texts)]


@pytest.mark.parametrize("sheet", [cover, lambda _: f"{DECLARATION} {P}"])
def test_a_cover_sheet_in_a_file_of_its_own_is_set_aside_and_so_is_the_prompt(sheet):
    work = [handed_in(n, essay(n, PROMPT, COPIED * (n < 2)).text, sheet(n)) for n in range(8)]
    result = scan(document for own in work for document in own)
    assert [{pair.a, pair.b} for pair in result.pairs] == [{"0-0", "1-0"}] and not result.failed
    assert [row.author for row in result.authors if row.similarity] == ["S0", "S1"]
    assert [(t.documents, t.set_aside) for t in result.likely_templates] == [(8, True)] * 2


@pytest.mark.parametrize(("words", "copiers"), [(100, 4), (450, 8)])
def test_a_second_file_counts_if_half_the_class_has_it_or_it_is_long(words, copiers):
    second = [prose(words, "second" if n < copiers else f"own {n}") for n in range(8)]
    work = [handed_in(n, prose(1200, f"main {n}"), second[n]) for n in range(8)]
    assert len(scan(d for own in work for d in own).pairs) == copiers * (copiers - 1) // 2


def test_two_who_share_an_opening_are_a_pair_also_with_their_drafts():
    def drafts(n):
        return [f"{PROMPT} {prose(100, f'draft {n} {k}')}" for k in range(3)] if n < 2 else []

    work = [handed_in(n, essay(n, PROMPT * (n < 2)).text, *drafts(n)) for n in range(6)]
    result = scan(document for own in work for document in own)
    assert {"0-0", "1-0"} in [{pair.a, pair.b} for pair in result.pairs]
    assert result.likely_templates == ()


@pytest.mark.parametrize("copiers", [4, 9])
def test_a_long_handout_beside_it_makes_no_prompt_of_a_copied_answer(copiers):
    answers = [f"{prose(300, max(n, copiers - 1))} {prose(30, f'end {n}')}" for n in range(12)]
    work = [handed_in(n, prose(1500, "handout"), answers[n]) for n in range(12)]
    pairs = scan(document for own in work for document in own).pairs
    assert sum(pair.a.endswith("-1") for pair in pairs) == copiers * (copiers - 1) // 2


def test_a_template_is_given_without_what_was_filled_in():
    essays = [essay(n, f"{P} Signed by Student{n} today. {Q}") for n in range(6)]
    [template] = scan(essays).likely_templates
    assert template.text == f"{P} Signed by … today. {Q}"


def test_questions_between_the_answers_are_a_prompt_too():
    def sheet(n):
        return Document(
            "\n\n".join(f"{prose(30, q)}\n\n{prose(40, f'{n} {q}')}" for q in range(6)), f"{n}"
        )

    assert scan(map(sheet, range(12))).pairs == ()


def test_a_paragraph_in_the_middle_of_most_essays_counts():
    essays = [essay(n, middle=COPIED * (n < 20)) for n in range(30)]
    assert len(scan(essays).pairs) == 190
    assert len(check(essays[0], essays).sources) == 19
    opening = essay("new", start=COPIED)
    assert len(check(opening, essays).sources) == 20
    assert len(scan([opening, *essays]).pairs) == 210


@pytest.mark.parametrize("place", ["start", "middle"])
@pytest.mark.parametrize("reading", [COPIED, Q])
def test_a_reading_that_the_whole_class_copied_counts(place, reading):
    result = scan(
        [essay(n, **{place: reading}) for n in range(12)], essay("reading", middle=reading)
    )
    assert sum(pair.archived and pair.a_share > 0 for pair in result.pairs) == 12


def test_last_years_essays_have_the_prompt_too():
    assert (
        scan(
            [essay(n, PROMPT) for n in range(8)],
            [essay(n, PROMPT) for n in range(10, 14)] + [essay(n) for n in range(20, 40)],
        ).pairs
        == ()
    )


def test_an_archived_copy_of_one_essay_makes_no_pairs_within_the_class():
    essays = [essay(n, PROMPT) for n in range(8)]
    pairs = scan(essays, [Document(essays[3].text, "old")]).pairs
    assert (pairs[0].a, pairs[0].b, pairs[0].similarity) == ("essay-3", "old", 1)
    assert [pair for pair in pairs if not pair.archived] == []


def test_near_copies_of_one_essay_are_no_prompt():
    text = prose(300, "one")
    copies = [Document(f"{text} {prose(n % 40, n)}", f"{n}") for n in range(60)]
    assert len(scan(copies).clusters[0].documents) == 60
    assert check(copies[35], copies).similarity > 0.85


def test_stock_does_not_depend_on_shards_or_history(tmp_path, filler):
    others = [essay(n, middle=ROADMAP if n < 3 else P if n < 5 else "") for n in range(8)]
    plain, sharded = Archive.in_memory(), Archive.create(tmp_path / "a", shards=4)
    plain.add([*others, *filler])
    for batch in (filler, [essay("gone", middle=P)], others[::-1]):
        sharded.add(batch)
    sharded.remove("essay-gone")
    document = essay("new", middle=ROADMAP, end=P)
    assert plain.check(document) == sharded.check(document)
    assert (aside(plain.check(document)), len(plain.check(document).sources)) == ({"stock"}, 2)


def test_findings_credit_each_place_once():
    a, b = prose(140, "a"), prose(60, "b")
    sources = [Document(a, "long"), Document(f"{prose(50, 1)} {a}", "mirror"), Document(b, "short")]
    report = check(Document(f"{b}\n\n{prose(80, 2)}\n\n{a}"), sources)
    found = [(report.text[f.start : f.end], f.source, f.also_in) for f in report.findings]
    assert found == [(a, "long", ("mirror",)), (b, "short", ())]
    assert report.passage_of(report.findings[1]).source_text == b


def test_identical_tells_a_paraphrase_from_a_copy():
    reworded = " ".join("other" if n % 4 == 3 else word for n, word in enumerate(COPIED.split()))
    report = compare(Document(reworded), Document(COPIED))
    assert (report.similarity, round(report.identical, 2)) == (1, 0.75)
    assert report.sources[0].identical == report.identical
    [pair] = scan([Document(reworded), Document(COPIED)]).pairs
    assert round(pair.identical, 2) == 0.75


@pytest.mark.parametrize(
    ("quotation", "is_quoted"),
    [
        (f"It says:\n\n    {P}\n    {Q}", True),
        (f"It says:\n> {P}\n> {Q}", True),
        (f"It says: “{P}\n\n{Q}” (Reed 2019)", True),
        (f'It says: "{P}\n\n"{Q}"', True),
        (f'A stray " mark. {P}\n\n{Q} Another " one.', False),
    ],
)
def test_long_quotations(quotation, is_quoted):
    report = compare(essay(1, middle=quotation), Document(f"{P} {Q}"))
    assert report.similarity > 0 and report.quoted == report.similarity * is_quoted


def test_a_long_speech_that_is_never_closed_is_checked_and_is_no_quotation():
    speech = "".join(f'"Then came night number {n}.\n\n' for n in range(60))
    report = compare(Document(f'{speech}"{P}'), Document(P))
    assert report.similarity > 0 and report.quoted == 0


def test_copied_prose_that_runs_into_a_sentence_of_thanks_counts():
    copied = f"{P[:-1]} and {Q[:-1]} and then the long winter closed every road for a month".lower()
    thanks = f"\n\nAcknowledgements\n\nWe thank the reviewers for their comments and {copied}."
    report = compare(Document(prose(400, 1) + thanks), Document(copied))
    assert report.similarity > 0.1 and not report.left_out
