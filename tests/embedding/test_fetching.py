"""Getting the model onto a machine. The slow conversion is replaced where it is not the subject."""

import hashlib
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from copytrail import Archive, Document, InputError, MissingDependencyError, compare, embedding
from copytrail.embedding import fetching
from texts import P, Q


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("COPYTRAIL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(embedding, "_loaded", {})


@pytest.fixture
def conversions(bare_machine, write, monkeypatch):
    converting, calls = pytest.importorskip("copytrail.embedding.converting"), []
    write("saved/weights", "numbers")
    monkeypatch.setattr(fetching, "_SHA256", {"weights": hashlib.sha256(b"numbers").hexdigest()})

    def convert(source, target):
        calls.append(source)
        time.sleep(0.2)
        (target / "whole").touch()

    monkeypatch.setattr(converting, "convert", convert)
    return calls


def test_two_runs_prepare_it_once_and_a_killed_one_leaves_nothing_in_use(conversions, write):
    source = write("cache/meaning-1.new/half", "").parents[2] / "saved"
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: fetching.prepared(True, source), range(2))
    assert first == second and conversions == [source]
    assert [file.name for file in first.iterdir()] == ["whole"]


def test_another_model_is_refused(conversions, write, tmp_path):
    with pytest.raises(InputError, match="has no weights"):
        fetching.prepared(True, tmp_path)
    with pytest.raises(InputError, match="damaged, or not that of"):
        fetching.prepared(True, write("saved/weights", "others").parent)
    assert not conversions and not fetching.prepared_folder().exists()


def test_a_hub_that_cannot_be_reached_names_the_other_way(conversions, monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError("no route")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(MissingDependencyError, match=r"no route.*--meaning-model"):
        compare(Document(P), Document(Q), meaning=True)


def test_a_missing_extra_is_an_error_and_not_a_lower_score(bare_machine, monkeypatch):
    monkeypatch.setattr(embedding, "find_spec", lambda _: None)
    with pytest.raises(MissingDependencyError, match=r"\[meaning\]"):
        compare(Document(P), Document(Q), meaning=True)


def test_only_the_option_fetches_and_then_nothing_uses_the_network(model, tmp_path, monkeypatch):
    archive = Archive.create(tmp_path / "archive")
    archive.add([Document(P, "p"), Document(Q, "q")], meaning=True)
    monkeypatch.setattr(embedding, "_loaded", {})
    monkeypatch.setattr(socket, "socket", None)
    assert archive.check(Document(f"{P} {Q}"), meaning=True).similarity == 1

    monkeypatch.setenv("COPYTRAIL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(embedding, "_loaded", {})
    with pytest.raises(MissingDependencyError, match="index --meaning"):
        archive.add(Document(P + Q, "new"))
    assert archive.remove("q") == 1 and list(archive) == ["p"]
    assert archive.check(Document(P)).similarity == 1


def test_a_vector_does_not_depend_on_its_neighbours(model):
    encoder = embedding.load()._encoder
    sentences = [[0, 500 + n, 900, 7 * n + 5, 2] for n in range(20)] + [[0, 77, 2]]
    assert (encoder.means(sentences)[3] == encoder.means(sentences[3:4])[0]).all()
