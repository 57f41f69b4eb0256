"""Lets commands share a whole group of options."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Annotated, Any

import typer

from copytrail.checking.options import Keywords
from copytrail.cli.options import (
    Anonymise,
    FailAbove,
    Format,
    FormatOption,
    Full,
    HtmlFile,
    Language,
    MetadataFile,
    ProfileFile,
)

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
    format: FormatOption = Format.text,
    html: HtmlFile = None,
    anonymise: Anonymise = False,
    full: Full = False,
    fail_above: FailAbove = None,
) -> Output:
    return Output(format, html, anonymise, full, fail_above)


def measure_options(
    measure: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Add a whole-document score: rouge-N, lcs, skip-bigram-D, overlap-N, cosine-N or "
            "gst-M. Can be repeated.",
        ),
    ] = None,
    stem: Annotated[bool, typer.Option("--stem", help="Stem words for --measure.")] = False,
    drop_stopwords: Annotated[
        bool, typer.Option("--drop-stopwords", help="Drop stop words for --measure.")
    ] = False,
    sentences: Annotated[
        bool, typer.Option("--sentences", help="List similar sentences, by six ROUGE scores.")
    ] = False,
    min_sentence_words: Annotated[
        int, typer.Option(metavar="N", min=1, help="Skip shorter sentences.")
    ] = 5,
    synonyms: Annotated[
        bool, typer.Option("--synonyms", help="Match WordNet synonyms in measures and sentences.")
    ] = False,
    language: Language = "english",
    segment: Annotated[
        bool, typer.Option("--segment", help="Count Vietnamese words and not syllables.")
    ] = False,
    profile: ProfileFile = None,
) -> Keywords:
    return Keywords(
        measures=measure or (),
        stem=stem,
        drop_stopwords=drop_stopwords,
        sentences=sentences,
        min_sentence_words=min_sentence_words,
        synonyms=synonyms,
        language=language,
        segment=segment,
        profile=profile,
    )


def fairness_options(
    template: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Set aside this prompt or boilerplate. Can be repeated."),
    ] = None,
    keep_references: Annotated[
        bool, typer.Option("--keep-references", help="Count reference lists too.")
    ] = False,
    exclude_quotes: Annotated[
        bool, typer.Option("--exclude-quotes", help="Set aside matches inside quotation marks.")
    ] = False,
    min_words: Annotated[
        int,
        typer.Option(metavar="N", min=0, show_default=False, help="Leave out shorter passages."),
    ] = 0,
    exclude_source: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN",
            help="Leave out sources such as 'drafts' or '*.pdf'. Can be repeated.",
        ),
    ] = None,
    before: Annotated[
        str | None, typer.Option(metavar="DATE", help="Leave out sources dated after this day.")
    ] = None,
    metadata: MetadataFile = None,
) -> Keywords:
    return Keywords(
        templates=template or (),
        keep_references=keep_references,
        exclude_quotes=exclude_quotes,
        min_words=min_words,
        exclude_sources=exclude_source or (),
        before=before,
        metadata=metadata,
    )
