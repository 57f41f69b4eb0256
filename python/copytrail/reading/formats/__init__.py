"""One module for each kind of file. All but `plain` run in a worker process."""

from dataclasses import dataclass, field


class UnreadableError(Exception):
    """Its message is the cause, and continues a sentence that starts with the file's name."""


PASSWORD = "is protected by a password; save a copy without one"
MAX_EXPANDED_BYTES = 1_000_000_000


@dataclass
class Extracted:
    text: str
    pages: list[int] = field(default_factory=list)
    hidden: list[tuple[int, int]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
