"""EPUB: the chapters in the order in which they are read."""

import posixpath
from functools import partial
from urllib.parse import urldefrag
from xml.etree.ElementTree import Element, fromstring

from copytrail.reading.formats import UnreadableError
from copytrail.reading.formats.composer import Composer
from copytrail.reading.formats.package import open_package, resolve
from copytrail.reading.formats.plain import decode
from copytrail.reading.formats.web import html


def extract(data: bytes, composer: Composer) -> None:
    package = open_package(data)

    def fetch(beside: str, link: str) -> bytes | None:
        name = resolve(posixpath.dirname(beside), urldefrag(link).url)
        return package.read(name) if name in package.NameToInfo else None

    def listed(name: str, tag: str) -> list[Element]:
        return fromstring(fetch("", name) or b"<missing/>").findall(f".//{{*}}{tag}")

    contents = next(
        (file.get("full-path", "") for file in listed("META-INF/container.xml", "rootfile")), ""
    )
    links = {item.get("id"): item.get("href", "") for item in listed(contents, "item")}
    folder = posixpath.dirname(contents)
    chapters = [
        resolve(folder, links.get(item.get("idref"), "")) for item in listed(contents, "itemref")
    ]
    locked = {
        resolve("", item.get("URI", ""))
        for item in listed("META-INF/encryption.xml", "CipherReference")
    }
    if locked.intersection(chapters):
        raise UnreadableError("is protected by DRM")
    lost = 0
    for name in chapters:
        try:
            html.read(decode(package.read(name)), composer, partial(fetch, name))
        except (KeyError, UnreadableError):
            lost += 1
    if lost:
        composer.lost(f"{lost} of its {len(chapters)} chapters, missing or damaged")
