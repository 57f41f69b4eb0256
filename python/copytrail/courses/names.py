"""The names that course sites give to submissions in an export."""

import re
from typing import NamedTuple

_STAMP = r"\d{4}(?:-\d\d){5}"
_ATTEMPT = "attempt|tentative|tentativa|tentativo|intento|versuch|poging|forsøg|försök|尝试"
# Each has the student's `name`, a `number` that tells two of one name apart, and the `file`.
_SITES = {
    "Moodle": r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?",
    "Brightspace": r"(?P<number>\d{3,})-\d{3,} - (?P<name>.+?) ?- "
    r"(?:\w{3,10}\.? \d\d?|\d\d? \w{3,10}\.?),? \d{4},? \d[\d_:.]{2,7}(?: ?[AaPp]\.?[Mm]\.?)?"
    r"(?: ?- (?P<file>.+)|\.\w+)?",
    "Blackboard": rf"(?P<name>(?P<number>.+_.+?))_(?i:{_ATTEMPT})_{_STAMP}(?:_(?P<file>.+)|\.txt)",
    "Canvas": r"(?P<name>[^\W_][^_]*?)(?:_(?:LATE|late))?_(?P<number>\d{2,})_"
    r"(?:(?:question_\d+_)?(?P<upload>\d{3,})_(?P<file>.+)|(?:\d+_)?(?:text|link)\.html)",
}


class Submission(NamedTuple):
    site: str
    export: str
    """The folder or ZIP that holds it."""
    name: str
    number: str
    file: str
    """The student's own name for it. A receipt or a typed answer has none."""
    upload: str | None = None

    @property
    def student(self) -> tuple[str, str, str]:
        """Unlike a name, it is the same in every export of an assignment, and no namesake's."""
        return self.site, self.name, self.number


def submission(document_id: str, below: int = 0) -> Submission | None:
    """By the outermost name after `below` characters, since a student chooses the inner ones."""
    if "_" not in document_id and " - " not in document_id:
        return None
    for part in re.compile(r"[^/\\]+").finditer(document_id, below):
        if "_" not in part[0] and " - " not in part[0]:
            continue
        for site, pattern in _SITES.items():
            if found := re.fullmatch(pattern, part[0]):
                file = ((found["file"] or "") + document_id[part.end() :]).lstrip("/\\")
                about = found["name"].strip(), found["number"], file
                upload = found.groupdict().get("upload")
                return Submission(site, document_id[: part.start()], *about, upload)
    return None
