import os
from pathlib import Path

import copytrail
import pytest
from copytrail import Archive, Failure, ReadError, SkippedFileWarning
from texts import P


def names(inputs):
    return [Path(item.id).name for item in copytrail.read_many(inputs)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings_give_the_same_text(write, encoding):
    text = f"{P} café\r\n"
    assert copytrail.read(write("essay.txt", text.encode(encoding))).text == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "is empty"), ("  \n", "has no words"), ("{}", "has no words"), (b"\0\1\2\3", "not text")],
)
def test_a_file_without_words_names_its_cause(write, content, cause):
    with pytest.raises(ReadError, match=f"essay.txt: .*{cause}"):
        copytrail.read(write("essay.txt", content))


def test_a_file_over_the_limit_is_refused_unread(write):
    file = write("huge.txt", P)
    os.truncate(file, 10**10)
    with pytest.raises(ReadError, match="over the limit"):
        copytrail.read(file)


def test_walking_passes_over_clutter_and_archives(write, tmp_path):
    for name in ("B.TXT", "notes", "J. Smith", ".hidden.txt", "~$essay.docx", "__MACOSX/a.txt"):
        write(name, P)
    Archive.create(tmp_path / "archive").add(tmp_path / "notes")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert names(tmp_path) == ["B.TXT", "J. Smith", "notes"]


def test_walking_names_what_it_leaves(write, tmp_path):
    write("song.mp3", b"ID3")
    (tmp_path / "gone.txt").symlink_to(tmp_path / "nowhere")
    with pytest.warns(SkippedFileWarning, match=r"song\.mp3: left out"):
        [failure] = copytrail.read_many(tmp_path)
    assert failure == Failure(str(tmp_path / "gone.txt"), "is a broken link or not a regular file")


def test_a_name_that_is_not_utf8_is_kept(archive, write):
    file = write(os.fsdecode(b"caf\xe9.txt"), P)
    archive.add(file)
    assert list(archive) == [str(file)]
