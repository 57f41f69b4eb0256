import dataclasses
import pickle
import random
import unicodedata
from itertools import pairwise

import copytrail
import pytest
from copytrail import Document, InputError, ReadError
from texts import P, Q, Z, around, prose


def compare(suspect, source):
    report = copytrail.compare(Document(suspect, "suspect"), Document(source, "source"))
    for passage in report.sources[0].passages:
        assert suspect[passage.start : passage.end] == passage.text
        assert source[passage.source_start : passage.source_end] == passage.source_text
    return report


def passages(suspect, source):
    return compare(suspect, source).sources[0].passages


def test_a_copied_sentence_is_found_with_its_punctuation():
    report = compare(around(P, 1), around(P, 2))
    [passage] = report.sources[0].passages
    assert (passage.text, passage.kind, passage.score, passage.words) == (P, "verbatim", 1.0, 21)
    assert report.similarity == 21 / 141


def test_unrelated_texts_still_list_their_source():
    report = compare(prose(3000, 1), prose(3000, 2))
    assert (report.similarity, [source.passages for source in report.sources]) == (0, [()])


def test_reordered_and_reworded_text_is_found():
    reworded = (
        "When difficult spring floods forced the fishing boats to seek shelter behind an old wall "
        "of stone, the harbour office opened. Each autumn, workers in the orchard stacked crates "
        "by the railway and waited for merchants, who rarely came before frost."
    )
    [passage] = passages(around(reworded, 1), around(f"{P} {Q}", 2))
    assert (passage.text, passage.source_text, passage.kind) == (reworded, f"{P} {Q}", "reworded")


@pytest.mark.parametrize(
    ("before", "start"), [("line\r\n" * 200, 1200), ("Café 😀\r\n\r\n", 10), ("\ud800 \0 ", 4)]
)
def test_offsets_count_characters(before, start):
    [passage] = passages(before + P, P)
    assert (passage.start, passage.text) == (start, P)


@pytest.mark.parametrize(
    "text",
    [
        Z,
        "Старая гавань открылась весной",
        "ท่าเรือเปิดในฤดูใบไม้ผลิ",
        "افتتح الميناء في الربيع",
        "बंदरगाह वसंत में खुला",
    ],
)
def test_any_script_matches_itself(text):
    assert compare(text, text).similarity == 1


def test_composed_and_decomposed_marks_are_identical():
    text = "Văn phòng cảng mở cửa lần đầu vào mùa xuân, khi lũ lụt buộc đội tàu phải trú ẩn."
    [passage] = passages(unicodedata.normalize("NFD", text), text)
    assert passage.kind == "verbatim"


@pytest.mark.parametrize(
    "own",
    [
        "My grandmother always told us that nobody in our town can remember any of those days.",
        "I think that this was the wall my uncle painted.",
    ],
)
def test_own_words_between_copied_sentences_do_not_count(own):
    text = f"{P} {own} {Q}"
    report = compare(text, around(f"{P} {Q}", 1))
    [passage] = report.sources[0].passages
    assert [text[piece.start : piece.end] for piece in passage.pieces] == [P, Q]
    assert not any(len(P) < tile.start < text.index(Q) for tile in passage.tiles)
    assert report.similarity == 41 / report.words


def test_patchwork_from_far_apart_is_one_passage_of_pieces():
    source = f"{around(Q, 1)} {prose(700, 2)} {around(P, 3)}"
    [passage] = passages(around(f"{P} {Q}", 4), source)
    assert [source[piece.source_start : piece.source_end] for piece in passage.pieces] == [P, Q]


def test_repetition_is_one_passage():
    for source in ("la " * 200_000, "do " + "la " * 150_000):
        report = compare("la " * 200_000, source)
        assert (report.similarity, len(report.sources[0].passages)) == (1, 1)


def test_small_in_large_in_either_role():
    large = around(P, 1, words=25_000)
    assert [passage.text for passage in passages(large, P)] == [P]
    assert [passage.source_text for passage in passages(P, large)] == [P]


def test_pieces_never_overlap_and_slice_rightly():
    rng = random.Random(1)
    for seed in range(150):
        source = prose(400, seed).split()
        words = []
        for _ in range(rng.randint(1, 8)):
            start = rng.randrange(380)
            taken = source[start : start + rng.randint(5, 60)]
            words += [word if rng.random() > 0.15 else "é😀x" for word in taken]
            words += prose(rng.randint(0, 25), rng.random()).split()
        report = compare(" ".join(words), " ".join(source))
        pieces = [piece for passage in report.sources[0].passages for piece in passage.pieces]
        assert all(x.end <= y.start for x, y in pairwise(pieces))
        assert sum(p.words for p in report.sources[0].passages) / report.words == report.similarity


def test_reports_are_frozen_picklable_and_plain():
    report = compare(P, P)
    assert pickle.loads(pickle.dumps(report)) == report
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.similarity = 0
    whole = {"start": 0, "end": len(P), "source_start": 0, "source_end": len(P)}
    assert report.to_dict()["sources"][0]["passages"][0]["pieces"] == [whole]


def test_a_string_is_a_path_and_never_text():
    with pytest.raises(ReadError, match="does not exist"):
        copytrail.compare("no essay here", Document(P))
    with pytest.raises(InputError, match=r"Document\(text\)"):
        copytrail.compare(f"{P}\n{Q}", Document(P))


def test_a_text_without_words_is_never_zero_percent():
    with pytest.raises(ReadError, match="has no words"):
        compare("{}", P)
