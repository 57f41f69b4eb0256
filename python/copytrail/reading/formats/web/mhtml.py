"""A web page with its pictures and style sheets in one file, as Word and browsers save it."""

from email import message_from_bytes
from email.message import Message
from urllib.parse import urljoin

from copytrail.reading.formats import UnreadableError
from copytrail.reading.formats.composer import Composer
from copytrail.reading.formats.plain import decode
from copytrail.reading.formats.web import html


def extract(data: bytes, composer: Composer) -> None:
    parts = list(message_from_bytes(data.lstrip(b"\xef\xbb\xbf \r\n")).walk())
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    if page is None:
        raise UnreadableError("is a web archive with no page in it")
    linked = {_location(part): part for part in parts}
    linked |= {f"cid:{part.get('Content-ID', '').strip('<>')}": part for part in parts}

    def fetch(address: str) -> bytes | None:
        part = linked.get(address) or linked.get(urljoin(_location(page), address))
        return None if part is None or not address else _content(part)

    html.read(decode(_content(page)), composer, fetch)


def _location(part: Message) -> str:
    return "".join(str(part.get("Content-Location", "")).split())


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""
