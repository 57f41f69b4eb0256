"""Tables, dumps, crawls and the containers that corpora come in."""

import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
from pathlib import Path

import pytest
from copytrail import Archive, Document, Failure, InputError, check, read, read_many, scan
from copytrail.reading.bulk import tables
from copytrail.reading.compression import zstd
from copytrail.system.notices import collected
from texts import P, Q

ROWS = [
    {"id": 7, "text": f'{P}\n"Café", she said.', "author": "Zoë"},
    {"id": 8, "text": Q, "author": "Åsa"},
]
EXPECTED = [(str(row["id"]), row["text"], {"author": row["author"]}) for row in ROWS]
PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}


def found(inputs, **options):
    return [
        item.error if isinstance(item, Failure) else (item.id, item.text, item.meta)
        for item in read_many(inputs, **options)
    ]


def as_csv(rows, header=("id", "text", "author"), **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([header, *(row.values() for row in rows)])
    return out.getvalue()


def tarred(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as tar:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size, member.type = len(data), tarfile.REGTYPE if data else tarfile.SYMTYPE
            tar.addfile(member, io.BytesIO(data))
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(("above", "mark"), [("", ","), ("sep=;\r\n", ";"), ("Essays\n\n", "\t")])
def test_a_table_as_spreadsheets_save_it(write, encoding, above, mark):
    table = above + as_csv(ROWS, ("ID", "Text", "author"), delimiter=mark) + f"{mark}{mark}\r\n"
    assert found(write("rows.csv", table.encode(encoding))) == EXPECTED


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed_records_stream(write, suffix, monkeypatch):
    monkeypatch.setattr(tables, "_READ_WHOLE_BYTES", 100)
    lines = "".join(json.dumps(row) + "\n" for row in ROWS)
    for name, text in (("csv", "\ufeff" + as_csv(ROWS)), ("jsonl", lines)):
        packed = PACKERS[suffix](text.encode())
        assert found(write(f"rows.{name}.{suffix}", packed)) == EXPECTED
        for broken in (packed[:-20], b"not packed at all, whatever its name says"):
            assert "damaged or cut short" in found(write(f"bad.{name}.{suffix}", broken))[-1]


def test_columns_are_named_and_a_table_is_never_one_document(write, cli):
    table = write("rows.csv", as_csv(ROWS, ("key", "body", "author")))
    assert found(table, text_field="body", id_field="key") == EXPECTED
    [error] = found(table)
    assert "'key', 'body', 'author'" in error and "--text-field" in error
    assert "--id-field" in found(table, text_field="body", id_field="number")[0]
    lines = write("rows.jsonl", json.dumps({"key": 1, "body": P}))
    assert found(lines, text_field="body", id_field="key") == [("1", P, {})]
    assert read(write("rows.txt", as_csv(ROWS))).notices[0].code == "read-as-text"
    assert read(write("rows.json", json.dumps(ROWS))).notices[0].code == "read-as-text"
    done = cli("index", str(table), "--archive", "a", "--text-field", "body", "--id-field", "key")
    assert "2 added" in done.stdout


def test_a_table_in_a_folder_is_read_only_when_asked_for(write, tmp_path):
    write("rows.csv", as_csv(ROWS))
    with collected() as notices:
        assert found(tmp_path) == []
    assert "--text-field" in notices[0].message
    assert found(tmp_path, text_field="text") == EXPECTED


def test_a_bad_row_is_named_and_costs_no_other(write):
    table = 'id,text\n1,one, two\n2,\n3,fine\n4,"open\n5,swallowed "here" too\n6,last\n'
    items = list(read_many(write("rows.csv", table)))
    assert [item.id for item in items if isinstance(item, Document)] == ["3", "6"]
    errors = [item.error for item in items if isinstance(item, Failure)]
    assert ["more cells" in errors[0], errors[1], "not closed" in errors[2]] == [1, "is empty", 1]


def test_tables_in_python_and_parquet(tmp_path):
    arrow, pandas, polars = map(pytest.importorskip, ("pyarrow", "pandas", "polars"))
    rows = [row | {"vector": [0.5, 1.0], "date": None} for row in ROWS]
    table, frame = arrow.Table.from_pylist(rows), pandas.DataFrame(rows)
    frame.to_parquet(file := tmp_path / "rows.parquet")
    forms = [table, table.to_batches()[0], table.to_reader(), table.to_pydict(), rows, file]
    for form in (*forms, frame, frame.set_index("id"), polars.DataFrame(rows)):
        assert found(form) == EXPECTED
    with pytest.raises(InputError, match="text_field="):
        found(frame.rename(columns={"text": "body"}))
    frame["date"] = pandas.to_datetime(["2020-05-01", None])
    assert [meta.get("date") for *_, meta in found(frame)] == ["2020-05-01T00:00:00", None]
    assert [source.id for source in check({"text": Q}, frame).sources] == ["8"]
    file.write_bytes(file.read_bytes()[:-9])
    assert "damaged" in found(file)[0]


def test_whole_numbers_are_ids():
    archive = Archive.in_memory()
    assert archive.add({1: P, 2: Q}).added == 2 and archive.add(Document(P, 1)).unchanged == 1
    assert 2 in archive and archive.get(2).text == Q and archive.remove([2]) == 1
    assert list(archive) == ["1"]
    assert found([{"body": P}]) == ['has no "text" string; name the right key with --text-field']


@pytest.mark.parametrize("suffix", ["tar", "tgz", "tar.bz2", "tar.xz", "tar.zst"])
def test_every_member_of_a_tar_file_is_read_or_named(write, suffix):
    members = {"./in/a.txt": P.encode(), "../b.txt.gz": gzip.compress(Q.encode()), "link.txt": b""}
    members |= {"c.exe": b"MZ", ".hidden/d.txt": b"words", "e.jsonl": json.dumps(ROWS[1]).encode()}
    pack = PACKERS.get(suffix.replace("tgz", "gz").removeprefix("tar."), bytes)
    file = write(f"corpus.{suffix}", pack(tarred(members)))
    with collected() as notices:
        ids = [name.removeprefix(str(file)) for name, *_ in found(file)]
    assert ids == ["/in/a.txt", "/b.txt.gz", "/e.jsonl/8"]
    assert [Path(notice.document).name for notice in notices] == ["link.txt", "c.exe", "d.txt"]
    with collected():
        assert read(file / "in" / "a.txt").text == P


def test_a_tar_file_that_ends_early_says_so(write):
    whole = tarred({"a.txt": b"first words", "b.txt": b"second words"})
    for broken in (whole[:1024], whole[:1024] + b"x" * 512 + whole[1536:], whole[:1540]):
        first, *rest = found(write("corpus.tar", broken))
        assert first[1] == "first words" and "damaged or cut short" in rest[-1]


def page(title, markup, namespace=0, more=""):
    markup = markup.replace("&", "&amp;").replace("<", "&lt;")
    revisions = "".join(
        f"<revision><timestamp>{year}-02-03T04:05:06Z</timestamp><text>{text}</text></revision>"
        for year, text in ((2001, "An early stub."), (2024, markup))
    )
    return f"<page><title>{title}</title><ns>{namespace}</ns>{more}{revisions}</page>"


def test_a_wikis_articles_without_their_markup(write, tmp_path):
    markup = (
        "{{Infobox|name=Mill}}[[Datei:m.jpg|mini|A [[mill]]]]'''Mills''' grind [[wheat|grain]]"
        "<ref>''Reed, 1999</ref> in [[town]]s&nbsp;<!-- check -->[https://example.org daily].\n"
        f"== Use ==\n{{{{quote|{Q}|Reed}}}}\n[[Kategorie:Mills|M]][[fr:Moulin]]"
    )
    dump = (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo>'
        "<base>https://de.example.org/wiki/Start</base><namespaces>"
        '<namespace key="6">Datei</namespace><namespace key="14">Kategorie</namespace>'
        f"</namespaces></siteinfo>{page('Mill: A/B', markup)}{page('Talk:Mill', P, 1)}"
        f"{page('Mills', '#REDIRECT [[Mill]]', more='<redirect/>')}</mediawiki>"
    )
    file = write("wiki-pages-articles1.xml-p1p9.bz2", bz2.compress(dump.encode()))
    text = f"Mill: A/B\n\nMills grind grain in towns daily.\n\nUse\n\n{Q}\n\n"
    meta = {"title": "Mill: A/B", "revised": "2024-02-03"}
    assert found(tmp_path) == [("https://de.example.org/wiki/Mill:_A/B", text, meta)]
    archive = Archive.in_memory()
    assert archive.add(file).added == archive.add(file).unchanged == 1
    assert "damaged" in found(write("odd.xml", f'<?xml version="1.0" encoding="x"?>{dump}'))[0]
    assert "cut short after 1 articles" in found(write("cut.xml", dump[:-30]))[-1]


JATS = """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS-archivearticle1.dtd">
<article><front><journal-meta><journal-title>Mills</journal-title></journal-meta><article-meta>
<article-id pub-id-type="doi">10.1000/mill</article-id>
<title-group>
<article-title>H<sub>2</sub>O &ndash; a <italic>study</italic></article-title></title-group>
<contrib-group><contrib contrib-type="author"><collab>The Mill Group</collab></contrib>
<contrib contrib-type="editor"><collab>The Board</collab></contrib></contrib-group>
<pub-date><year>2020</year></pub-date><pub-date><day>9</day><month>3</month><year>2020</year></pub-date>
</article-meta></front><body><sec><title>Use</title>
<p>It turns<fig><caption><p>A wheel.</p></caption></fig> all day.</p></sec></body></article>"""


def test_a_jats_article_with_its_metadata(write, tmp_path):
    file = write("paper.xml", JATS)
    write("settings.xml", "<settings>Nobody's work</settings>")
    meta = {"title": "H2O – a study", "author": ["The Mill Group"], "date": "2020-03-09"}
    meta["doi"] = "10.1000/mill"
    text = "H2O – a study\n\nUse\n\nIt turns all day.\n\nA wheel.\n\n"
    with collected() as notices:
        assert found(tmp_path) == [(str(file), text, meta)]
    assert [notice.code for notice in notices] == ["left-out"]
    article = JATS.partition("\n")[2].replace("&ndash;", "–")
    several = write("set.xml", f"<pmc-articleset>{article}</pmc-articleset>")
    assert found(several) == [("https://doi.org/10.1000/mill", text, meta)]


def test_a_crawls_pages(write):
    def record(kind, text):
        head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: https://example.org/mill\r\n"
        head += f"WARC-Date: 2024-05-18T01:58:10Z\r\nContent-Length: {len(text.encode())}\r\n\r\n"
        return f"{head}{text}\r\n\r\n".encode()

    records = [record("warcinfo", "about: it"), *(record("conversion", f"É\n{t}") for t in (P, Q))]
    first, second = found(write("crawl.warc.wet.gz", b"".join(map(gzip.compress, records))))
    meta = {"url": "https://example.org/mill", "crawled": "2024-05-18", "title": "É"}
    assert first == (meta["url"], f"É\n{P}", meta) and second[0] != first[0]
    assert "cut short" in found(write("cut.wet", b"".join(records)[:-30]))[-1]


def test_the_real_samples(corpus):
    article, *wiki, crawled = read_many(corpus("corpus-samples"))
    assert article.meta["date"] == "2018-01-31" and len(article.meta["author"]) == 7
    references = check(article, Document(P)).set_aside[-1]
    assert references.reason == "references" and references.end - references.start > 5000
    assert len(wiki) == 106 and crawled.meta["url"] == "https://an.wikipedia.org/wiki/Escopete"
    assert not [m for m in ("{{", "[[", "<ref", "''") for each in wiki if m in each.text]


def test_duplicates_for_removal(cli, write):
    texts = {"long": f"{P} {Q}", "copy": f"{P} {Q}", "part": P, "other": "Unlike all the others."}
    texts["reworded"] = " ".join("so" if n % 4 == 3 else w for n, w in enumerate(Q.split()))
    rows = {row["document"]: row for row in scan(texts, min_identical=0.9).document_rows()}
    assert {name: (row["cluster"], row["duplicate_of"]) for name, row in rows.items()} == {
        **{"copy": (1, None), "long": (1, "copy"), "part": (1, "copy")},
        **{"other": (None, None), "reworded": (None, None)},
    }
    assert len(scan(texts).clusters[0].documents) == 4
    write("rows.csv", as_csv([{"id": k, "text": v} for k, v in texts.items()], ("id", "text")))
    command = "scan", "rows.csv", "--by", "document", "--min-identical", "0.9"
    assert "part,1,copy," in cli(*command, "--format", "csv").stdout
    assert json.loads(cli(*command, "--format", "json").stdout.splitlines()[0]) == rows["copy"]
    assert ["long", "1", "copy"] in map(str.split, cli(*command).stdout.splitlines())


@pytest.mark.parametrize(
    "data",
    [
        'key,body\n1,"Tides, and the sea"\n2,Orchards\n',
        ",Essay Text\r\n0,Tides\r\n",
        '{"key": 1, "body": "Tides"}\n{"key": 2, "body": "Orchards"}\n',
    ],
)
def test_piped_records_without_their_text_are_no_document(monkeypatch, data):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data.encode())))
    found = list(read_many("-"))
    assert found and all(isinstance(each, Failure) and "text" in each.error for each in found)


@pytest.mark.parametrize(
    "data", ["Dear Ana,\nthank you,\n", "Li, Ana\nTides rise, and fall\n", "Name\tAna\nThe tide.\n"]
)
def test_piped_prose_is_no_table(monkeypatch, data):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data.encode())))
    assert [each.text for each in read_many("-")] == [data]
