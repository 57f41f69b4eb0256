"""Lets commands share a whole group of options."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import wraps
from typing import Annotated, Any, cast

import typer

from copytrail.cli.options import Anonymise, FailAbove, Format, FormatOption, Full, HtmlFile
from copytrail.engine.options import Options, declared

_PANELS = {
    "everyday": None,
    "counting": "What counts",
    "reading": "Reading files",
    "scores": "Exact scores",
}

Command = Callable[..., None]


def with_options(**groups: Callable[..., Any]) -> Callable[[Command], Command]:
    """Replaces each named parameter of a command by a function's parameters.

    The command gets that function's result under the name.
    """
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def call(**given: Any) -> None:
            for name, group in groups.items():
                given[name] = group(**{member: given.pop(member) for member in members[name]})
            command(**given)

        parameters = [
            member.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for name, parameter in inspect.signature(command).parameters.items()
            for member in members.get(name, {name: parameter}).values()
        ]
        call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return call

    return decorate


@dataclass(frozen=True)
class Output:
    format: Format
    html: str | None
    anonymise: bool
    full: bool
    fail_above: float | None


def output_options(
    html: HtmlFile = None,
    anonymise: Anonymise = False,
    format: FormatOption = Format.text,
    full: Full = False,
    fail_above: FailAbove = None,
) -> Output:
    return Output(format, html, anonymise, full, fail_above)


def annotation_of(name: str) -> Any:
    """One of the engine's options, as typer takes it."""
    option = declared()[name]
    is_repeated = option.default == ()
    kind = list[str] | None if is_repeated else type(option.default)
    return Annotated[
        str | None if option.default is None else kind,
        typer.Option(
            option.flag or f"--{name.replace('_', '-')}",
            help=f"{option.help} Can be repeated." if is_repeated else option.help,
            metavar=option.metavar,
            min=option.least,
            show_default=bool(option.default),
            rich_help_panel=_PANELS[option.group],
        ),
    ]


def engine_options(without: str = "", only: Collection[str] = ()) -> Callable[..., Options]:
    """A group with a parameter for each of the engine's options, or for some."""

    def group(**given: Any) -> Options:
        return cast("Options", {name: value for name, value in given.items() if value is not None})

    parameters = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None if option.default == () else option.default,
            annotation=annotation_of(name),
        )
        for name, option in declared().items()
        if name != without and (name in only or not only)
    ]
    group.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return group
