"""WET files: the text of crawled web pages, as Common Crawl publishes it."""

from typing import IO

from copytrail.errors import ReadError
from copytrail.model.details import Origin
from copytrail.model.document import Document
from copytrail.reading.bulk.records import Records
from copytrail.system.files import MAX_FILE_BYTES


def read_wet(name: str, stream: IO[bytes], holder: str) -> Records:
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    seen: set[str] = set()
    try:
        for record in ArchiveIterator(stream):
            if record.rec_type != "conversion":
                continue
            headers, data = record.rec_headers, record.content_stream().read(MAX_FILE_BYTES)
            if len(data) != record.length:
                raise EOFError("a page lacks its end")
            url = headers.get_header("WARC-Target-URI") or ""
            # Not `date`: the page may be far older than its crawl.
            meta = {"url": url, "crawled": (headers.get_header("WARC-Date") or "")[:10]}
            text = data.decode(errors="replace")
            meta["title"] = text[:200].partition("\n")[0]
            own = f"{url} ({len(seen) + 1})" if url in seen else url
            seen.add(own)
            yield f"page {len(seen)}", Document(text, own, meta, origin=Origin(records=holder))
    except (ArchiveLoadFailed, OSError, EOFError) as error:
        raise ReadError(
            name, f"is damaged or cut short after {len(seen):,} pages ({error})"
        ) from error
    if not seen:
        raise ReadError(name, "holds no text of pages; use a crawl's WET files, not its WARC files")
