"""Every member of a folder or a ZIP is checked or named."""

import gzip
import io
import json
import random
import zipfile

import copytrail
import pytest
from copytrail import Archive, Document, Failure, InputError, ReadError, read_bytes
from samples import docx, paragraph, run, zipped
from texts import P, Q


def export():
    archive, lines = Archive.in_memory(), io.StringIO()
    archive.add(Document(Q, "old"))
    archive.export(lines)
    return lines.getvalue()


MEMBERS = {
    "essay.txt": P,
    "backup.jsonl": export(),
    "backup.txt": export(),
    "records.jsonl": json.dumps({"text": P}),
    "looks like records.txt": json.dumps({"id": "x", "text": P}),
    ".essay.txt": P,
    ".git/essay.txt": P,
    "~$essay.txt": P * 3,
    "__MACOSX/essay.txt": P,
    "Thumbs.db": P,
    "photo.xyz": "x",
    "essay.pages": "x",
    "empty.txt": "",
    "report.txt": "a.txt: 5% similar (20 words, 1 source)\n",
    "broken.zip": "PK",
    "inner.zip": zipped({"a.txt": P}),
}


@pytest.mark.parametrize("as_zip", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_every_member_is_checked_or_named(write, tmp_path, notices, as_zip, seed):
    rng = random.Random(seed)
    members = {f"{rng.random():.6f}/{name}": content for name, content in MEMBERS.items()}
    if as_zip:
        write("in/class.zip", zipped(members))
    else:
        for name, content in members.items():
            write(f"in/{name}", content)
    items = list(copytrail.read_many(tmp_path / "in"))
    named = [
        item.document if isinstance(item, Failure) else item.origin.records or item.id
        for item in items
    ]
    named += [notice.document for notice in notices]
    assert [name for name in members if not any(name[:9] in found for found in named)] == []
    assert Q not in [item.text for item in items if isinstance(item, Document)]


def test_what_a_system_leaves_behind_needs_no_word(write, tmp_path, notices):
    litter = {".DS_Store": b"\0\0\0\1Bud1", "__MACOSX/._a.txt": b"\0\5\x16\7", "~$a.docx": b"\3Ana"}
    for name, content in litter.items():
        write(f"in/{name}", content)
    write("in/class.zip", zipped(litter | {"a.txt": P}))
    assert (len(list(copytrail.read_many(tmp_path / "in"))), notices) == (1, [])


def test_a_link_to_a_classmates_file_is_named(write, tmp_path, notices):
    (tmp_path / "ben.txt").symlink_to(write("ana.txt", P))
    assert len(list(copytrail.read_many(tmp_path))) == 1
    assert [notice.document for notice in notices] == [str(tmp_path / "ben.txt")]


@pytest.mark.parametrize(
    ("name", "code_page"),
    [
        ("田中_発表.txt", "cp932"),
        ("提出/表計算ソフト.txt", "cp932"),
        ("陳成功.txt", "big5"),
        ("张三_论文.txt", "gbk"),
        ("김민수.txt", "cp949"),
        ("Иванов/эссе.txt", "cp866"),
        ("José Müller.txt", "cp850"),
        ("Nguyễn Văn An.txt", "utf-8"),
    ],
)
def test_names_in_a_zip_from_windows(write, name, code_page):
    raw = name.replace("/", "\\").encode(code_page)
    file = write("class.zip", zipped({"x" * len(raw): P}).replace(b"x" * len(raw), raw))
    assert [document.id for document in copytrail.read_many(file)] == [f"{file}/{name}"]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_members_cannot_share_an_id(write):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for number, name in enumerate(
            ["a.txt", "a.txt", "(2)/a.txt", "../a.txt", "..", "r.jsonl/1"]
        ):
            archive.writestr(name, f"{P} {number}")
        archive.writestr("r.jsonl", '{"id": 1, "text": "one"}\n{"id": 1, "text": "two"}')
    assert (
        len({document.id for document in copytrail.read_many(write("a.zip", data.getvalue()))}) == 8
    )


def test_a_text_that_starts_like_a_record_is_a_text(write):
    content = json.dumps({"id": "x", "text": "Little"}) + "\n" + P
    document = copytrail.read(write("essay.txt", content))
    assert (document.text, document.notices[0].code) == (content, "read-as-text")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", P.encode("utf-16")),
        ("a", docx(paragraph(run(P)))),
        ("a.txt.gz", gzip.compress(P.encode())),
    ],
)
def test_a_document_from_bytes(write, name, data):
    document = read_bytes(data, name)
    assert (document.id, document.text) == (name, copytrail.read(write(name, data)).text)


def test_bytes_that_are_not_one_document():
    with pytest.raises(ReadError, match=r"a\.zip: holds several"):
        read_bytes(zipped({"a.txt": P, "b.txt": Q}), "a.zip")
    with pytest.raises(ReadError, match=r"a\.pdf: is named \.pdf"):
        read_bytes(b"nothing", "a.pdf")
    with pytest.raises(InputError, match="expected bytes"):
        read_bytes(P, "a.txt")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "raw", ["s1_表.txt".encode("cp932"), "許.txt".encode("big5"), "誠.txt".encode("gbk")]
)
def test_a_name_too_short_to_decode_is_still_read(write, raw):
    file = write("class.zip", zipped({"x" * len(raw): P}).replace(b"x" * len(raw), raw))
    assert [document.text for document in copytrail.read_many(file)] == [P]


def test_members_behind_a_damaged_entry_are_not_lost_in_silence(write):
    data = bytearray(zipped({f"{n}.txt": P for n in range(5)}))
    data[data.index(b"PK\1\2") + 33] ^= 1
    assert any(
        isinstance(item, Failure) for item in copytrail.read_many(write("a.zip", bytes(data)))
    )


@pytest.mark.parametrize("depth", [0, 1])
def test_an_essay_beside_an_unpacked_docx_is_read_too(write, depth):
    parts = zipfile.ZipFile(io.BytesIO(docx(paragraph(run(P)))))
    data = zipped({name: parts.read(name) for name in parts.namelist()} | {"essay.txt": Q})
    file = write("a.zip", zipped({"b.zip": data}) if depth else data)
    assert [document.text.strip() for document in copytrail.read_many(file)] == [P, Q]
