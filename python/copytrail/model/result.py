"""Dataclasses to JSON values and back, by their fields and annotations."""

from collections.abc import Callable, Mapping
from dataclasses import field, fields, is_dataclass
from functools import cache, partial
from types import NoneType, UnionType
from typing import Any, Literal, Self, TypeVar, cast, get_args, get_origin

from copytrail.errors import InputError

T = TypeVar("T")

FOR_VIEWS = {"for views": True}
# A plain dictionary is the quicker to test for.
_MAPPINGS = (dict, Mapping)
_SCALARS = (int, float, str, bool, NoneType)


class Result:
    """The base of the result dataclasses."""

    __slots__ = ()

    def to_dict(self, *, full: bool = False) -> dict[str, Any]:
        """The JSON form, under the attributes' names. Attributes that are `None` are left out.

        With `full` it also holds all that the views need.
        """
        plain: dict[str, Any] = to_plain(self, full)
        return plain

    @classmethod
    def from_dict(cls, plain: Mapping[str, Any]) -> Self:
        """The reverse of `to_dict`."""
        try:
            return from_plain(cls, plain)
        except (TypeError, ValueError) as error:
            raise InputError(f"this is not the JSON form of a {cls.__name__}: {error}") from error


def for_views(default: Any) -> Any:
    """A field that only `to_dict(full=True)` holds."""
    return field(default=default, repr=False, compare=False, metadata=FOR_VIEWS)


@cache
def _names(kind: Any, full: bool) -> list[str]:
    return [about.name for about in fields(kind) if full or about.metadata != FOR_VIEWS]


def to_plain(value: Any, full: bool = True) -> Any:
    kind: Any = type(value)
    if kind in _SCALARS:
        return value
    if isinstance(value, tuple | list):
        return [to_plain(item, full) for item in value]
    if isinstance(value, Mapping):
        return {key: to_plain(item, full) for key, item in value.items()}
    if is_dataclass(value):
        values = ((name, getattr(value, name)) for name in _names(kind, full))
        return {name: to_plain(item, full) for name, item in values if item is not None}
    return value.isoformat() if hasattr(value, "isoformat") else value


def from_plain(kind: type[T], plain: Any) -> T:
    """Passes over keys that it doesn't know. Raises `TypeError` or `ValueError`."""
    value: T = _reader(kind)(plain)  # type: ignore[arg-type]
    return value


def _required(kind: Any, value: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r:.40} has the wrong type")
    return value


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    outer, inner = get_origin(kind), get_args(kind)
    if is_dataclass(kind):
        members = {
            about.name: _reader(cast("Any", about.type)) for about in fields(kind) if about.init
        }
        return lambda plain: kind(  # type: ignore[operator]
            **{n: members[n](v) for n, v in _required(_MAPPINGS, plain).items() if n in members}
        )
    if outer is UnionType:  # always with None
        present = _reader(inner[0])
        return lambda plain: None if plain is None else present(plain)
    if outer is tuple and inner[-1] is ...:
        each = _reader(inner[0])
        return lambda plain: tuple(map(each, _required((list, tuple), plain)))
    if outer is tuple:
        readers = list(map(_reader, inner))
        return lambda plain: tuple(read(v) for read, v in zip(readers, plain, strict=True))
    if outer is Mapping:
        return lambda plain: dict(_required(_MAPPINGS, plain))
    # A later release may have more codes.
    return partial(_required, str if outer is Literal else int | float if kind is float else kind)
