"""Finds the class of a document among what it is checked against."""

import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

from copytrail.courses.classes import NO_CLASS, Class, Member
from copytrail.courses.names import submission
from copytrail.courses.roster import Roster
from copytrail.engine.corpus import ShardCorpus
from copytrail.engine.prompts import find_prompts
from copytrail.engine.readings import Readings
from copytrail.engine.settings import Settings
from copytrail.model.document import Document
from copytrail.store.shards import Shards
from copytrail.store.versions import export_tag

_Found = tuple[Class, Roster | None]


def _lies_in(document_id: str, exports: Sequence[str]) -> bool:
    """Directly, and without a name that an export gives."""
    folder = document_id.removesuffix(os.path.basename(document_id))  # noqa: PTH119 (it is an id)
    return folder in exports and not submission(document_id)


class ClassFinder:
    """A class is a course export, or a folder that is given as it is and holds the document."""

    def __init__(
        self,
        shards: Shards,
        settings: Settings,
        readings: Readings,
        loose: Shards | None = None,
        folders: Sequence[str] = (),
    ) -> None:
        """`loose` has what was given outside any archive, and `folders` are the paths of that."""
        self._shards = shards
        self._settings = settings
        self._readings = readings
        self._loose = [own for own in loose.versions() if not own.header.earlier] if loose else []
        self._loose_ids = {own.header.id for own in self._loose}
        self._loose_exports = sorted(
            {own.export for own in map(submission, self._loose_ids) if own}
        )
        self._folders = sorted((f"{folder}{os.sep}" for folder in folders), key=len, reverse=True)
        self._found: dict[tuple[str, str], _Found] = {}
        self._lock = threading.RLock()

    def place(self, document: Document) -> tuple[Document, Class]:
        """With its student as the author, where an export names one."""
        handed_in = submission(document.id)
        beside = (own for own in self._loose_exports if _lies_in(document.id, [own]))
        if (export := handed_in.export if handed_in else next(beside, None)) is not None:
            in_class, roster = self._export(export)
            if roster:
                return roster.work_in(document) or document, in_class
        if document.id in self._loose_ids and not handed_in:
            folder = self._folder_of(document.id)
            in_class, _ = self._once("folder", folder, lambda: self._plain(folder))
            if len(in_class.members) > 1:
                return document, in_class
        if self._loose_exports and not handed_in:
            return document, self._once("latecomer", "", self._every_export)[0]
        return document, NO_CLASS

    def _once(self, kind: str, name: str, find: Callable[[], _Found]) -> _Found:
        with self._lock:
            if (kind, name) not in self._found:
                self._found[kind, name] = find()
            return self._found[kind, name]

    def _export(self, export: str) -> _Found:
        """Loose exports in one given folder are sections of one class, as they are for a scan."""
        if export not in self._loose_exports:
            return self._once("export", export, lambda: self._handed_in([export]))
        folder = self._folder_of(export)
        sections = [own for own in self._loose_exports if folder and self._folder_of(own) == folder]
        sections = sections or [export]
        return self._once("export", sections[0], lambda: self._handed_in(sections))

    def _handed_in(self, exports: Sequence[str]) -> _Found:
        current = (
            document
            for export in exports
            for document in self._shards.documents(export_tag(export), lambda own: not own.earlier)
        )
        # Work that came by another way is put beside the rest.
        beside = (v.document() for v in self._loose if _lies_in(v.header.id, exports))
        handed_in = list({document.id: document for document in (*current, *beside)}.values())
        if not (roster := Roster(handed_in, ())).students:
            return NO_CLASS, None
        work = {own.id: roster.work_in(own) for own in handed_in}
        members = {own.id: Member(own.digest, (work[own.id] or own).meta) for own in handed_in}
        return self._with_prompts(Class(members), list(filter(None, work.values()))), roster

    def _every_export(self) -> _Found:
        """For work that came by another way, and is checked against its class's export."""
        classes = [self._export(export)[0] for export in self._loose_exports]
        members = {name: member for own in classes for name, member in own.members.items()}
        return Class(members, tuple(text for own in classes for text in own.prompts)), None

    def _folder_of(self, document_id: str) -> str:
        """Single files and texts are in none, and so belong together."""
        return next(filter(document_id.startswith, self._folders), "")

    def _plain(self, folder: str) -> _Found:
        documents = [v.document() for v in self._loose if self._folder_of(v.header.id) == folder]
        members = {document.id: Member(document.digest) for document in documents}
        return self._with_prompts(Class(members, is_certain=False), documents), None

    def _with_prompts(self, in_class: Class, documents: Sequence[Document]) -> Class:
        corpus, settings = ShardCorpus(self._shards), self._settings
        documents = [own for own in documents if not settings.exclusion.reason(own.id, {})]
        prompts = find_prompts(documents, in_class, corpus, self._readings, settings)
        return replace(in_class, prompts=tuple(prompt.text for prompt in prompts))
