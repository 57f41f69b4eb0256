"""People who answer one assignment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from copytrail.courses.names import submission
from copytrail.model.header import Header


class Member(NamedTuple):
    digest: str | None = None
    """Of its text, where an archive may have another text under its id."""
    meta: Mapping[str, Any] | None = None
    """With its student as the author, where the archive does not know them."""


@dataclass(frozen=True, slots=True)
class Class:
    members: Mapping[str, Member] = field(default_factory=dict)
    """The documents that were handed in, by id."""
    prompts: tuple[str, ...] = ()
    """The texts that are set aside in each of them."""
    is_certain: bool = True
    """A plain folder may as well hold a journal, where dates matter and an author's other papers
    are sources. In a class they are drafts."""
    is_handed_in: Callable[[str], object] = submission
    """Whether an id is a student's work, in whichever class."""

    def has(self, header: Header) -> bool:
        member = self.members.get(header.id)
        return member is not None and not header.earlier and member.digest in (None, header.digest)


NO_CLASS = Class()
