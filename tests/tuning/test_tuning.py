import csv
import json
import random

import copytrail
import numpy as np
import pytest
from copytrail import Document, InputError, Profile, measures
from copytrail.tuning.folds import assign_folds
from copytrail.tuning.thresholds import Scores
from texts import P, Q, prose


@pytest.fixture
def rows(write):
    made = []
    for n in range(6):
        source = prose(120, f"source {n}")
        write(f"texts/source{n}.txt", source)
        write(f"texts/copy{n}.txt", source[: 200 + 50 * n] + prose(60, n))
        write(f"texts/own{n}.txt", prose(120, f"own {n}"))
        made += [
            [f"texts/{k}{n}.txt", f"texts/source{n}.txt", s]
            for k, s in (("copy", "1"), ("own", "0"))
        ]
    return made


def table(rows, header="suspect,source,label"):
    return "\n".join([header, *(",".join(row) for row in rows)]) + "\n"


def test_the_threshold_is_the_best_of_all_possible():
    rng = random.Random(1)
    for _ in range(200):
        yes, no = ([rng.randint(0, 9) / 10 for _ in range(rng.randint(1, 12))] for _ in "ab")

        def f_at(threshold, yes=yes, no=no):
            tp, fp = (sum(score >= threshold for score in scores) for scores in (yes, no))
            return 2 * tp / (tp + fp + len(yes))

        threshold, counts = Scores([(np.array(yes), np.array(no))]).best()
        assert counts.f == f_at(threshold) == max(f_at(t / 20) for t in range(1, 21))


def test_the_winner_does_what_it_reports(rows, write, tmp_path):
    result = copytrail.tune(write("labels.csv", table(rows)))
    assert (len(result.trials), result.trials[0].in_sample.f) == (500, 1)
    result.profile.save(tmp_path / "profile.json")
    profile = Profile.load(tmp_path / "profile.json")
    assert (profile, profile.unit) == (result.profile, "documents")
    for suspect, source, label in rows:
        report = copytrail.compare(tmp_path / suspect, tmp_path / source, profile=profile)
        assert report.sources[0].similar == (label == "1")


def test_choosing_among_noise_is_not_rewarded():
    rng = random.Random(2)
    pairs = [
        (Document(prose(60, n)), Document(prose(60, n + 99)), rng.random() < 0.3)
        for n in range(1, 60)
    ]
    result = copytrail.tune(pairs)
    assert result.expected.f < result.trials[0].in_sample.f - 0.05


def test_a_table_as_a_spreadsheet_saves_it(rows, write):
    plain = copytrail.tune(write("plain.csv", table(rows)))
    lines = ["Labels for term 2;;", ";;", " Suspect ;SOURCE;Label"]
    for a, b, label in rows:
        lines += [";".join([a.replace("/", "\\"), b, "Yes" if label == "1" else "no"]), ";;"]
    assert copytrail.tune(write("saved.csv", "\r\n".join(lines).encode("utf-8-sig"))) == plain


def test_a_folder_whose_table_lists_only_similar_pairs(rows, write, tmp_path):
    write("similar.csv", table([row[:2] for row in rows[::2]], "suspect,source"))
    result = copytrail.tune(tmp_path)
    assert (result.profile.tuned["pairs"], result.profile.tuned["similar"]) == (18 * 17 // 2, 6)
    assert result.kept_together == "similar pairs that share a text"


def test_cells_that_hold_the_texts(write):
    lines = [
        [f'"{P}"', f'"{P[:70]}"', "1"],
        [f'"{Q}"', f'"{Q[:60]}"', "1"],
        [f'"{P}"', f'"{Q}"', "0"],
    ]
    assert copytrail.tune(write("labels.csv", table(lines))).profile.unit == "sentences"


def test_groups_and_levels(rows, write):
    lines = [
        [a, b, "Cut" if s == "1" else "own", "odd" if n % 4 > 1 else "even"]
        for n, (a, b, s) in enumerate(rows)
    ]
    file = write("labels.csv", table(lines, "suspect,source,label,group"))
    result = copytrail.tune(file, positive="cut")
    assert {g: t.profile.tuned["pairs"] for g, t in result.groups.items()} == {"even": 6, "odd": 6}
    with pytest.raises(InputError, match="no pair has the label 'cute'"):
        copytrail.tune(file, positive="cute")


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (
            ["texts/gone.txt", "texts/own0.txt", "1"],
            r"row 14: suspect texts/gone\.txt does not exist",
        ),
        (["texts/source0.txt", "texts/copy0.txt", "0"], "row 14: .* opposite label in .*row 2"),
        (["texts/own1.txt", "texts/own0.txt", "maybe"], "row 14: the label 'maybe'"),
        (["texts/own1.txt", "texts/own0.txt"], "row 14: the label is empty"),
        (["texts/own1.txt", "texts/own0.txt", "1", "x"], "row 14: it has more cells"),
    ],
)
def test_a_bad_row_is_named(rows, write, extra, message):
    with pytest.raises(InputError, match=message):
        copytrail.tune(write("labels.csv", table([*rows, extra])))


def test_one_class_and_a_misnamed_label_column_are_errors(rows, write):
    with pytest.raises(InputError, match="rows 2 to 7: every pair is similar"):
        copytrail.tune(write("labels.csv", table(rows[::2])))
    with pytest.raises(InputError, match="no column named label, but has 'verdict'"):
        copytrail.tune(write("labels.csv", table(rows, "suspect,source,verdict")))


def test_folds_keep_pairs_with_a_common_text_together():
    pairs = [(100 + n, n % 7) for n in range(70)]
    folds, _ = assign_folds(pairs, [n % 3 == 0 for n in range(70)])
    assert len(set(folds)) == 5
    assert len({(source, fold) for (_, source), fold in zip(pairs, folds, strict=True)}) == 7


@pytest.mark.parametrize(
    ("content", "message"),
    [("[]", "did not write it"), ('{"copytrail_profile": 2}', "upgrade"), ("x", "as a profile")],
)
def test_an_unusable_profile_is_explained(write, content, message):
    with pytest.raises(InputError, match=message):
        Profile.load(write("profile.json", content))


def test_the_command_writes_profile_table_and_graphs(rows, write, cli, tmp_path):
    write("labels.csv", table(rows))
    done = cli("tune", "labels.csv", "--output", "p.json", "--table", "t.csv", "--plots", "graphs")
    profile = json.loads((tmp_path / "p.json").read_text())
    assert f"Winner: {profile['measure']}" in done.stdout
    assert len(list((tmp_path / "graphs").glob("*.png"))) == 3
    with (tmp_path / "t.csv").open() as written:
        first = next(csv.DictReader(written))
    assert [first[name] for name in ("threshold", "tp", "fp", "tn", "fn")] == [
        "0.0",
        "6",
        "6",
        "0",
        "0",
    ]
    arguments = ["texts/copy3.txt", "--against", "texts", "--profile", "p.json", "--format", "json"]
    source = cli("check", *arguments).lines[0]["sources"][0]
    texts = [(tmp_path / f"texts/{name}3.txt").read_text() for name in ("copy", "source")]
    how = {name: profile[name] for name in ("stem", "drop_stopwords")}
    expected = {profile["measure"]: measures.score(*texts, profile["measure"], **how)}
    assert (source["similar"], source["scores"]) == (True, expected)


def test_the_reference_figures_on_clough(corpus):
    result = copytrail.tune(corpus("clough") / "labels.csv")
    plain = {t.profile.measure: t for t in result.trials if t.profile.preparation.label == "plain"}
    for name, f in {"overlap-2": 0.964, "cosine-2": 0.954, "gst-3": 0.964}.items():
        assert plain[name].in_sample.f == pytest.approx(f, abs=0.02)
