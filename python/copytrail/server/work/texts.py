"""The submissions' texts. A new one is indexed and checked within seconds, so it stays at hand."""

import threading
from collections.abc import Mapping

from copytrail import Document
from copytrail.server.files import Files

_MOST_CHARACTERS = 20_000_000


class Texts:
    def __init__(self, files: Files, most_characters: int = _MOST_CHARACTERS) -> None:
        self._files, self._room = files, most_characters
        self._recent: dict[str, Document] = {}
        self._lock = threading.Lock()

    def save(self, documents: Mapping[str, Document]) -> None:
        self._files.save_all("document", documents)
        self.release(*documents)
        with self._lock:
            self._recent.update(documents)
            self._room -= sum(len(document.text) for document in documents.values())
            while self._room < 0:
                self._room += len(self._recent.pop(next(iter(self._recent))).text)

    def load(self, submission_id: str) -> Document:
        return self._recent.get(submission_id) or self._files.document(submission_id)

    def release(self, *submission_ids: str) -> None:
        """From memory. Their files stay."""
        with self._lock:
            for name in submission_ids:
                if document := self._recent.pop(name, None):
                    self._room += len(document.text)
