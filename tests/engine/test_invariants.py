"""What must hold for any archive, tried on seeded ones."""

import random

import copytrail
import pytest
from copytrail import Document
from copytrail.model.word_sets import WordSet
from coursework import figures
from texts import prose

SEEDS = range(40)


def edited(text, share, rng):
    return " ".join(f"new{rng.randrange(999)}" if rng.random() < share else w for w in text.split())


def world(seed):
    """An essay and an archive that share passages of all lengths, in all kinds of ways."""
    rng = random.Random(seed)
    passages = [prose(rng.choice([14, 18, 25, 60, 150]), f"{seed} shared {n}") for n in range(6)]

    def text(name, count):
        parts = [prose(rng.randint(60, 200), f"{seed} {name}")]
        for n, passage in enumerate(rng.sample(passages, count)):
            passage = edited(passage, rng.choice([0, 0, 0.1, 0.25]), rng)
            parts += [rng.choice(["{}", "{}", '"{}"']).format(passage)]
            parts += [prose(rng.randint(100, 200), f"{seed} {name} {n}")]
        return "\n\n".join(parts)

    def meta(n):
        return rng.choice([{}, {"author": f"Writer {n}"}, {"date": f"{rng.randint(1990, 2020)}"}])

    count = rng.randint(1, 14)
    archive = [Document(text(n, rng.randint(1, 3)), f"s{n}", meta(n)) for n in range(count)]
    return rng, Document(text("essay", 4), "essay"), archive


def counted(report):
    pieces = (run for s in report.sources for passage in s.passages for run in passage.positions)
    return WordSet(pieces) - WordSet(report.positions_aside)


def outcome(report):
    return figures(report), sorted((f.start, f.end, f.common, f.holders) for f in report.findings)


@pytest.mark.parametrize("seed", SEEDS)
def test_another_copy_or_version_changes_no_figure(seed):
    rng, essay, archive = world(seed)
    more = []
    for n, own in enumerate(rng.choices(archive, k=rng.randint(1, 8))):
        text = rng.choice([own.text, f"{own.text}\n\nRevised {n}.", f"Mirror {n}\n\n{own.text}"])
        more.append(Document(text, rng.choice([f"a{n}", f"z{n}"]), own.meta))
    before, after = copytrail.check(essay, archive), copytrail.check(essay, [*archive, *more])
    assert outcome(after) == outcome(before)


@pytest.mark.parametrize("seed", SEEDS)
def test_order_and_names_change_nothing(seed):
    rng, essay, archive = world(seed)
    shuffled = rng.sample(archive, len(archive))
    report = copytrail.check(essay, archive)
    assert copytrail.check(essay, shuffled) == report
    assert copytrail.scan([*shuffled, essay]) == copytrail.scan([essay, *archive])
    renamed = [Document(own.text, f"{n}", own.meta) for n, own in enumerate(shuffled)]
    assert figures(copytrail.check(essay, renamed)) == figures(report)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_added_document_uncounts_twenty_identical_words(seed):
    """Beside twenty that still count, a word or two may be a stranger's by chance."""
    _, essay, archive = world(seed)
    runs = set()
    for size in range(1, len(archive) + 1):
        readings = archive[1:size] if seed % 4 == 0 and size % 2 else []
        report = copytrail.check(essay, archive[:size], readings=readings)
        passages = (passage for source in report.sources for passage in source.passages)
        runs |= {run for p in passages for run in p.positions_identical if run[1] - run[0] >= 20}
        for first, end in runs:
            assert len(WordSet([(first, end)]) & counted(report)) >= max(20, end - first - 2)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_parts_add_up_and_findings_do_not_overlap(seed):
    _, essay, archive = world(seed)
    report = copytrail.check(essay, archive[1:], readings=archive[0])
    words = round(report.similarity * report.words)
    assert words == len(counted(report)) == sum(finding.words for finding in report.findings)
    assert sum(source.unique for source in report.sources) == pytest.approx(report.similarity)
    assert report.from_readings + report.common <= report.similarity + 1e-9
    alone = copytrail.check(essay, archive[0])
    assert report.from_readings >= alone.similarity


SENTENCES = [
    "The Paris Peace Conference of 1919 imposed heavy reparations on Germany and stripped it of "
    "its colonies, which the Reichstag never forgave",
    "Harbour Mooring Act 1998, ss 4-9, applies to every vessel that lies at a public quay "
    "overnight and to the master who commands it",
    "We acknowledge that the second survey, which Oxford University Press published in 2004, "
    "left out every village that lay beyond the tidal road",
    "Die Fischer brachten ihre Boote im Herbst hinter die alte Mauer, weil der Wind seit 1962 "
    "fast jedes Jahr die Stege im Hafen zerstört hatte",
    "Рыбаки уводили свои лодки за старую каменную стену каждую осень, потому что сильный ветер "
    "почти ежегодно разрушал все деревянные причалы в гавани",
]
HEADINGS = ["", "References", "Bibliography", "Acknowledgements", "Contents", "Competing interests"]
MARKERS = ["", "{n}. ", "[{n}] ", "- ", "({n}) ", "• "]
CITED = [
    "{}.",
    "{} (Brin, 1998, pp. 3-4).",
    "{} [12, 14-16].",
    "Smith (2010): {}.",
    "Smith, J. (2010). {}.",
    '"{}" (Marsh 2011: 44).',
    "{}. https://example.org/2011/page-4",
    "Smith, J. (2010). {}. Journal of Coasts, 4(2), 11-30.",
    "Wren TA, Lark B. {}. Coast Med. 2005;12:100-9.",
    "Smith, J. (2010). On things. Oxford: Harbour Press. {}.",
]


@pytest.mark.parametrize("seed", range(120))
def test_no_heading_marker_or_citation_uncounts_copied_prose(seed, filler):
    rng = random.Random(seed)
    made_up = [
        " ".join(prose(22, f"{seed} {n}").replace(".", "").split()).capitalize() for n in range(4)
    ]
    copied = rng.sample([*SENTENCES, *made_up], rng.randint(1, 5))
    source = Document(f"{prose(80, 1)} {'. '.join(copied)}. {prose(80, 2)}")
    marker, cited = rng.choice(MARKERS), CITED[seed % len(CITED)]
    lines = [marker.format(n=n) + cited.format(sentence) for n, sentence in enumerate(copied, 1)]
    text = rng.choice(["\n", "\n\n"]).join([prose(100, 3), rng.choice(HEADINGS), *lines])
    report = copytrail.check(Document(text), [source, *filler[:60]])
    found = WordSet((finding.start, finding.end) for finding in report.findings)
    found -= WordSet((item.start, item.end) for item in report.set_aside)
    for sentence in copied:
        start = text.index(sentence)
        assert not WordSet([(start, start + len(sentence))]) - found, (
            report.set_aside,
            report.left_out,
            text[-700:],
        )
