"""Moodle 3 exports a group's work once for each member, under "Group-Member"."""

from collections import defaultdict
from collections.abc import Mapping

from copytrail.courses.names import Submission

# Some students may be in no group.
_SHARE_IN_GROUPS = 0.8


def with_groups(
    files: Mapping[str, Submission], digests: Mapping[str, str]
) -> Mapping[str, Submission]:
    """The files of one export, with each group as one student.

    A name's start is a group only if all who have it handed in the very same files. In an export
    without groups few names have a hyphen, so two who are called Anne-Marie can still be a case.
    """
    work: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for name, own in files.items():
        if own.site == "Moodle":
            work[own.name].add((own.file, digests.get(name, "")))
    if not work or sum("-" in name for name in work) < _SHARE_IN_GROUPS * len(work):
        return files
    members = defaultdict(list)
    for name in work:
        for end in (at for at, letter in enumerate(name) if letter == "-"):
            members[name[:end]].append(name)
    group_of: dict[str, str] = {}
    # The longest comes last and wins: "Team-North" and "Team-South" may have copied each other.
    for group in sorted(members, key=len):
        first, *others = members[group]
        if others and all(work[other] == work[first] for other in others):
            group_of |= dict.fromkeys(members[group], group.strip())
    if len(set(group_of.values())) < 2:
        return files
    return {
        name: own._replace(name=group_of[own.name], number="") if own.name in group_of else own
        for name, own in files.items()
    }
