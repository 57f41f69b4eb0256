import copytrail
import pytest
from copytrail import Archive, Document, InputError, Profile, measures
from copytrail.measures.sentences import RECOMMENDED, Sentences
from texts import P, Q, around

REWORDED = "Difficult floods forced the fleet to shelter by the stone wall."


@pytest.mark.parametrize(
    "sentences",
    [
        [
            "Smith et al. (2010) found 3.5 times more, as Fig. 3 shows.",
            "Dr. J. Lee agreed, e.g. in No. 4.",
        ],
        ["It was shown by Smith et al.", "Nobody believed it."],
        ["The fleet that sailed at dawn from the port of\r\nDover never came back.", "Why not?"],
        ["Results", "The harbour was closed for most of that winter."],
        ['"Is it late?" she asked.', '"Yes."', "It isn't.", "They left."],
        ["港口开放了。", "渔船回来了！"],
        ["we left early.", "nobody noticed."],
    ],
)
def test_splitting(sentences):
    separator = "\n" if sentences[0] == "Results" else " "
    assert Sentences.of(separator.join(sentences), 1).texts == sentences


def test_pairs_have_offsets_and_all_six_scores():
    suspect, source = around(REWORDED, 1), around(P, 2)
    [pair] = copytrail.compare_sentences(Document(suspect), Document(source))
    assert (suspect[pair.start : pair.end], source[pair.source_start : pair.source_end]) == (
        REWORDED,
        P,
    )
    assert pair.scores == {
        s.measure: measures.score(
            REWORDED, P, s.measure, stem=s.stem, drop_stopwords=s.drop_stopwords
        )
        for s in RECOMMENDED
    }
    assert pair.reached == tuple(
        s.measure for s in RECOMMENDED if pair.scores[s.measure] >= s.threshold
    )
    assert len(pair.scores) == 6 > len(pair.reached) > 0


def test_a_shared_heading_is_no_finding():
    a, b = (Document(f"Materials and methods\n\n{text}") for text in (P, Q))
    assert copytrail.compare_sentences(a, b) == ()
    assert len(copytrail.compare_sentences(a, b, min_words=3)) == 1


def test_check_lists_a_source_for_a_sentence_alone(filler):
    short = "Difficult floods forced the fishing fleet home."
    archive = Archive.in_memory()
    archive.add([*filler, Document(around(short, 1), "source")])
    essay = Document(around(short, 2))
    assert archive.check(essay).sources == ()
    [source] = archive.check(essay, sentences=True, measures=["lcs"]).sources
    assert ([pair.text for pair in source.sentences], source.unique) == ([short], 0)
    assert source.scores == {"lcs": measures.lcs(essay.text, around(short, 1)).f}


def test_a_profile_is_applied_to_its_unit():
    suspect, source = Document(around(REWORDED, 1, 200)), Document(around(P, 2, 200))
    whole, by_sentence, strict = (
        copytrail.compare(suspect, source, profile=Profile("lcs", threshold, unit)).sources[0]
        for threshold, unit in [(0.5, "documents"), (0.5, "sentences"), (0.9, "sentences")]
    )
    assert (whole.similar, by_sentence.similar, strict.similar) == (False, True, False)
    assert by_sentence.scores == strict.scores == {"lcs": measures.lcs(REWORDED, P).f}


def test_an_option_that_would_do_nothing_is_refused():
    with pytest.raises(InputError, match="--measure"):
        copytrail.compare(Document(P), Document(P), stem=True)
    with pytest.raises(TypeError, match="sentence"):
        copytrail.compare(Document(P), Document(P), sentence=True)


def test_the_command_line_shows_sentences_and_scores(cli, write):
    write("a.txt", REWORDED)
    write("b.txt", P)
    arguments = ["compare", "a.txt", "b.txt", "--sentences", "--measure", "gst-3", "--stem"]
    shown = cli(*arguments).stdout
    assert "gst-3" in shown and "1 pair of similar sentences" in shown
    assert ",sentence," in cli(*arguments, "--format", "csv").stdout
