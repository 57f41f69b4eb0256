"""Gives archived documents the ids of their new places."""

import os
from collections.abc import Mapping
from dataclasses import replace

from copytrail.errors import InputError
from copytrail.model.document import PathLike
from copytrail.model.header import Header
from copytrail.model.identity import Relation, relation
from copytrail.store.removal import place_of, versions_from
from copytrail.store.shards import Shards
from copytrail.store.transaction import Transaction
from copytrail.store.versions import Version, encoded
from copytrail.store.writing import changing
from copytrail.system.notices import notify
from copytrail.system.paths import below, resolved


def move(shards: Shards, moved: Mapping[PathLike, PathLike], wait: float) -> set[str]:
    """Returns the new ids. Shards can't commit as one, so the new entries are committed before
    the old ones go: a crash leaves a copy too many, which the same call then clears away."""
    with changing(shards, wait) as transaction:
        new_ids = _carry_out(transaction, _plan(shards.versions(), moved))
        transaction.finish()
    return new_ids


def _plan(stored: list[Version], moved: Mapping[PathLike, PathLike]) -> dict[str, list[Version]]:
    """For each old id, its versions with their new headers."""
    plan: dict[str, list[Version]] = {}
    for old_name, new_name in moved.items():
        new = str(resolved(new_name))
        if not os.path.lexists(new):
            raise InputError(f"{new} does not exist, so nothing has moved there")
        there = [version for version in stored if below(place_of(version.header), new) is not None]
        old, leaving = versions_from(stored, old_name)
        if below(new, old) is not None:  # into a subfolder, or no move at all
            staying = {version.header.id for version in there}
            leaving = [version for version in leaving if version.header.id not in staying]
            _refuse_clashes([_relocated(version.header, old, new) for version in leaving], there)
        if not leaving and not there:
            raise InputError(f"the archive has nothing from {old}; nothing was moved")
        if not leaving:  # as after an earlier try
            notify("moved", "has nothing in the archive that is still to be moved", old)
        for version in leaving:
            relocated = replace(version, header=_relocated(version.header, old, new))
            plan.setdefault(version.header.id, []).append(relocated)
    for old_id, versions in plan.items():
        if len({version.header.version for version in versions}) < len(versions):
            raise InputError(f"{old_id} is moved twice; state one move at a time")
        if versions[0].header.id in plan.keys() - {old_id}:
            raise InputError(f"{versions[0].header.id} would be moved onto and away; move it first")
    return plan


def _refuse_clashes(arriving: list[Header], there: list[Version]) -> None:
    """What the subfolder holds under such an id may have moved too, or have arrived by now."""
    texts = {(version.header.id, version.header.digest) for version in there}
    ids = {document_id for document_id, _ in texts}
    for header in arriving:
        if header.id in ids and not header.earlier and (header.id, header.digest) not in texts:
            raise InputError(f"{header.id} holds another document; state its own move first")


def _relocated(header: Header, old: str, new: str) -> Header:
    def moved(name: str | None) -> str | None:
        rest = below(name, old) if name else None
        return name if rest is None else new.rstrip(os.sep) + rest

    origin = replace(
        header.origin, path=moved(header.origin.path), records=moved(header.origin.records)
    )
    return replace(header, id=moved(header.id) or header.id, origin=origin)


def _carry_out(transaction: Transaction, plan: dict[str, list[Version]]) -> set[str]:
    leaving = []
    for old_id, arriving in plan.items():
        new_id = arriving[0].header.id
        if new_id == old_id:  # records, which keep their ids when their file moves
            stale = {version.header.version: version for version in transaction.versions(old_id)}
            for version in arriving:
                transaction.delete(stale[version.header.version])
                transaction.write(version.header, version.stored.text())
        else:
            leaving += [(version, new_id) for version in transaction.versions(old_id)]
            _join(transaction, arriving, transaction.versions(new_id))
    if len(transaction.shards.all) > 1:
        transaction.commit()
        transaction.sync()
    for version, new_id in leaving:
        transaction.delete(version)
        # One shard's writer can't reach into another to erase the text later.
        if (shard := transaction.shard_of(version.header.id)) != transaction.shard_of(new_id):
            transaction.purge(shard)
    return {versions[0].header.id for versions in plan.values()}


def _join(transaction: Transaction, arriving: list[Version], there: list[Version]) -> None:
    """The new place may have been indexed already. Its texts then are the later ones."""
    headers = [version.header for version in there]
    has_current = not all(header.earlier for header in headers)
    fresh = []
    for version in arriving:
        document = version.document()
        twins = (n for n, h in enumerate(headers) if relation(document, h) is Relation.ITSELF)
        if (place := next(twins, None)) is not None:
            headers[place] = replace(headers[place], meta={**document.meta, **headers[place].meta})
        else:
            fresh.append((version.header, document.text))
    for header, text in fresh:
        transaction.write(replace(header, earlier=header.earlier or has_current), text)
    shift = max((header.version for header, _ in fresh), default=0)
    for version, header in zip(there, headers, strict=True):
        header = replace(header, version=header.version + shift)
        if encoded(header) != encoded(version.header):
            transaction.delete(version)
            transaction.write(header, version.stored.text())
