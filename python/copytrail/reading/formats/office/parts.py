"""The parts of a Word or PowerPoint file, and how they refer to one another."""

import base64
import posixpath
from collections.abc import Callable, Iterable
from functools import cached_property
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from copytrail.reading.formats.office.xml import parse_xml
from copytrail.reading.formats.package import open_package, resolve


class Package:
    def __init__(self, names: Iterable[str], read: Callable[[str], bytes | Element]) -> None:
        self._names = {unquote(name).lower().lstrip("/"): name for name in names}
        self._read = read
        self._parts: dict[str, Part] = {}

    @classmethod
    def zipped(cls, data: bytes) -> "Package":
        members = open_package(data)
        return cls(members.namelist(), members.read)

    @classmethod
    def flat(cls, root: Element) -> "Package":
        """Word's "XML Document" has all the parts in one file."""
        contents = {
            part.get("name", ""): holder[0] if len(holder) else base64.b64decode(holder.text or "")
            for part in root
            for holder in part
        }
        return cls(contents, contents.__getitem__)

    def part(self, name: str) -> "Part":
        return self._parts.setdefault(name, Part(self, name))

    def main(self, usual_name: str) -> "Part":
        return self.part("").first("officeDocument") or self.part(usual_name)

    def content(self, name: str) -> bytes | Element:
        member = self._names.get(name.lower())
        return b"" if member is None else self._read(member)


class Part:
    """One that is missing is empty."""

    def __init__(self, package: Package, name: str) -> None:
        self.package = package
        self.name = name

    @property
    def data(self) -> bytes:
        content = self.package.content(self.name)
        return content if isinstance(content, bytes) else b""

    @cached_property
    def root(self) -> Element:
        content = self.package.content(self.name)
        if isinstance(content, Element):
            return content
        return parse_xml(content) if content else Element("missing")

    def target(self, relation_id: str | None) -> "Part":
        _, name = self._relations.get(relation_id or "", ("", ""))
        return self.package.part(name)

    def all(self, kind: str) -> list["Part"]:
        names = (name for found, name in self._relations.values() if found == kind)
        return [self.package.part(name) for name in names]

    def first(self, kind: str) -> "Part | None":
        return next(iter(self.all(kind)), None)

    def companion(self, kind: str) -> "Part":
        """Such as the styles, under their usual name if nothing refers to them."""
        usual = posixpath.join(posixpath.dirname(self.name), f"{kind}.xml")
        return self.first(kind) or self.package.part(usual)

    @cached_property
    def _relations(self) -> dict[str, tuple[str, str]]:
        folder, name = posixpath.split(self.name)
        listed = self.package.part(posixpath.join(folder, "_rels", f"{name}.rels")).root
        return {
            relation.get("Id", ""): (
                relation.get("Type", "").rpartition("/")[2],
                resolve(folder, relation.get("Target", "")),
            )
            for relation in listed
        }
