"""Whose each file of a course export is."""

import html
import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from copytrail.courses.groups import with_groups
from copytrail.courses.names import Submission, submission
from copytrail.model.document import Document
from copytrail.model.meta import authors

# Blackboard writes one for each attempt. What a student types into its box is in there too.
_RECEIPT = re.compile(
    r"\s*[^\n:]{1,20}: ?(?P<name>[^\n]*?) \([^\n()]+\)\s*\n(?:[^\n:]{1,30}:[^\n]*\n){2}"
)
_TYPED = re.compile(r"\n\s*\n[^\n:]{1,40}:\s*\n(.*?)\n\s*\n[^\n:]{1,30}:[ \t\r]*\n", re.DOTALL)
_LAST_SECTIONS = re.compile(r"\nComments:\s*\n.*?\nFiles:", re.DOTALL)
# In words. The sentence that says that nothing was typed is shorter, in any language.
_SHORTEST_ANSWER = 16
_DATE = re.compile(r"(?:19|20)\d\d(?:[01]\d[0-3]\d)?")


class Roster:
    def __init__(
        self,
        documents: Collection[Document],
        others: Iterable[str],
        root: str = "",
        digests: Mapping[str, str] | None = None,
    ) -> None:
        """`others` are the ids of the files that were not read. Without a `root` folder, it is the
        one that they all share. `digests` are those of the files' bytes, if not all are given."""
        ids = [*(document.id for document in documents), *others]
        # A folder that holds the whole set is nobody's, whatever it is called.
        below = len(root or _shared_start(ids, "/\\"))
        found = {name: own for name in ids if (own := submission(name, below))}
        digests = digests or {d.id: d.origin.file_digest or d.digest for d in documents}
        self._submissions = {
            name: own
            for export in _by_export(found)
            if _is_export(export, ids)
            for name, own in with_groups(export, digests).items()
        }
        self._exports = {
            own.export for own in self._submissions.values() if own.site == "Brightspace"
        }
        stated = {
            own.student: r["name"]
            for d in documents
            if (own := self._receipt_of(d)) and (r := _RECEIPT.match(d.text))
        }
        self._names = _names(self._submissions.values(), stated)

    @property
    def students(self) -> Collection[str]:
        return self._names.values()

    def student(self, document_id: str) -> str | None:
        own = self._submissions.get(document_id)
        return self._names[own.student] if own else None

    def identity(self, document_id: str) -> str | None:
        """Unlike a name, it is the same in every export of an assignment, and no namesake's."""
        own = self._submissions.get(document_id)
        return " ".join(own.student) if own else None

    def work_in(self, document: Document) -> Document | None:
        """With its student as the author. `None` for a receipt or an index page."""
        if document.id.removesuffix("index.html") in self._exports:
            return None
        if self._receipt_of(document):
            typed = _typed(document.text)
            if len(typed.split()) < _SHORTEST_ANSWER:
                return None
            document = replace(document, text=typed)
        student = self.student(document.id)
        if student is None or authors(document.meta):
            return document
        return replace(document, meta={**document.meta, "author": [student]})

    def _receipt_of(self, document: Document) -> Submission | None:
        own = self._submissions.get(document.id)
        is_receipt = (
            own and own.site == "Blackboard" and not own.file and _RECEIPT.match(document.text)
        )
        return own if is_receipt else None


def _shared_start(names: list[str], separators: str) -> str:
    start = os.path.commonprefix(names)  # noqa: RUF071 (it is cut back to a whole part)
    return start[: max(map(start.rfind, separators)) + 1]


def _typed(receipt: str) -> str:
    _, heading, rest = receipt.partition("\nSubmission Field:")
    if heading:  # the answer may have headings of its own
        rest = rest[: max((end.start() for end in _LAST_SECTIONS.finditer(rest)), default=None)]
    else:
        rest = found[1] if (found := _TYPED.search(receipt)) else ""
    return html.unescape(re.sub(r"</?[a-z][^<>]*>", " ", rest)).strip()


def _by_export(found: Mapping[str, Submission]) -> Iterable[dict[str, Submission]]:
    exports: defaultdict[tuple[str, str], dict[str, Submission]] = defaultdict(dict)
    for name, own in found.items():
        exports[own.site, own.export][name] = own
    return exports.values()


def _is_export(files: Mapping[str, Submission], ids: list[str]) -> bool:
    """Canvas's names are only a word and two numbers, as a folder of scans or reports may have."""
    site, folder, *_ = next(iter(files.values()))
    if site != "Canvas":
        return True
    students = {(own.name, own.number) for own in files.values()}
    tops = {
        name[len(folder) :].replace("\\", "/").partition("/")[0]: name in files
        for name in ids
        if name.startswith(folder)
    }
    uploads = {(own.upload, own.name) for own in files.values() if own.upload}
    names, numbers = (set(column) for column in zip(*students, strict=True))
    return (
        sum(tops.values()) >= 0.8 * len(tops)
        and len(students) == len(numbers)
        and len(uploads) == len(dict(uploads))
        and len(names)
        > max(len(students) / 2, 1 if len(tops) == len(students) or "submissions" in folder else 2)
        and 4 * len(students) >= len(tops)
        and not all(map(_DATE.fullmatch, numbers))
    )


def _names(
    found: Iterable[Submission], stated: Mapping[tuple[str, str, str], str]
) -> dict[tuple[str, str, str], str]:
    """No two students get names that could be taken for one."""
    keys = sorted({own.student for own in found})
    logins = [name for site, name, _ in keys if site == "Blackboard"]
    assignment = _shared_start(logins, "_")
    numbers = {key: key[2].removeprefix(assignment) for key in keys}
    names = {key: stated.get(key) or key[1].removeprefix(assignment) for key in keys}
    plain = {key: authors({"author": [name]}) for key, name in names.items()}
    uses = Counter(plain.values())
    return {
        key: name if plain[key] and uses[plain[key]] == 1 else f"{name} ({numbers[key]})"
        for key, name in names.items()
    }
