"""Something that the user should know. Code goes by its `code`, and people by its `message`."""

from dataclasses import dataclass
from typing import Literal

from copytrail.model.result import Result

NoticeCode = Literal[
    # About a file
    "unread",
    "left-out",
    "passed-over",
    "linked",
    "partly-read",
    "needs-ocr",
    "ocr",
    "read-as-text",
    "unused-metadata",
    # About a report or a scan
    "source-partly-read",
    "too-short",
    "spaced-letters",
    "only-itself",
    "taken-for-itself",
    "only-prompt",
    "not-searched",
    "limited",
    "unclear-date",
    "other-language",
    "same-author",
    "excluded",
    "receipts",
    # About an archive
    "identical-text",
    "other-author",
    "waiting",
    "migrating",
    "moved",
    "erasure-pending",
    "untidy",
    "folder-gone",
    "lost",
    "restored",
    # About this machine
    "model",
]
# A scan gives these once, and not for each of its documents.
ABOUT_THE_SEARCH = ("limited", "not-searched")


@dataclass(frozen=True, slots=True)
class Notice(Result):
    code: NoticeCode
    message: str
    document: str | None = None
    """What it is about, unless it is part of that thing's report."""

    def __str__(self) -> str:
        return f"{self.document}: {self.message}" if self.document else self.message
