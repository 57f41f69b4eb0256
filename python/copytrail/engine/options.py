"""The options of `check`, `compare` and `scan`, for Python and the command line alike."""

import datetime
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, TypedDict, get_type_hints

from copytrail.measures.profile import Profile
from copytrail.measures.setting import NAMES
from copytrail.model.document import Inputs, PathLike
from copytrail.reading.metadata import Metadata
from copytrail.reading.ocr_options import Languages, OcrMode


class Option(NamedTuple):
    default: Any
    """On the command line a `bool` is a switch, and `()` an option that can be repeated."""
    help: str
    group: Literal["everyday", "counting", "reading", "scores"]
    metavar: str | None = None
    flag: str | None = None
    """Its name on the command line, where that is not the keyword."""
    least: int | None = None


class Options(TypedDict, total=False):
    readings: Annotated[
        Inputs,
        Option(
            (),
            "A text that the writers were meant to use. It is credited first.",
            "everyday",
            "PATH",
            "--reading",
        ),
    ]
    templates: Annotated[
        Inputs,
        Option((), "Set aside this prompt or boilerplate.", "everyday", "FILE", "--template"),
    ]
    author: Annotated[
        str | None,
        Option(None, "Who wrote it. Their other documents are credited last.", "everyday", "NAME"),
    ]
    meaning: Annotated[
        bool,
        Option(
            False, "Match translated and rewritten passages too. Fetches a model once.", "everyday"
        ),
    ]
    meaning_model: Annotated[
        PathLike | None,
        Option(None, "Take that model from this folder, and fetch nothing.", "reading", "DIR"),
    ]
    keep_references: Annotated[bool, Option(False, "Count reference lists too.", "counting")]
    keep_stock: Annotated[
        bool,
        Option(
            False,
            "Count prompts, stock wording, title pages, thanks, contents and citations too.",
            "counting",
        ),
    ]
    exclude_quotes: Annotated[bool, Option(False, "Set aside matches that are quoted.", "counting")]
    min_words: Annotated[int, Option(0, "Leave out shorter passages.", "counting", "N", least=0)]
    exclude_sources: Annotated[
        str | Sequence[str],
        Option(
            (),
            "Leave out sources such as 'drafts' or '*.pdf'.",
            "counting",
            "PATTERN",
            "--exclude-source",
        ),
    ]
    before: Annotated[
        datetime.date | str | None,
        Option(None, "Leave out sources dated after this day.", "counting", "DATE"),
    ]
    metadata: Annotated[
        Metadata | None,
        Option(
            None,
            "A table with a file column, and others such as author and date.",
            "counting",
            "CSV",
        ),
    ]
    ocr: Annotated[
        OcrMode,
        Option(
            "auto",
            "Read scans and pictures, where Tesseract is installed.",
            "reading",
            "auto|never",
        ),
    ]
    ocr_language: Annotated[
        Languages,
        Option(
            (),
            "A language of Tesseract's, such as vie, in place of those that fit.",
            "reading",
            "CODE",
        ),
    ]
    text_field: Annotated[
        str | None,
        Option(
            None, "The column or key of a record's text, if it is not 'text'.", "reading", "NAME"
        ),
    ]
    id_field: Annotated[
        str | None,
        Option(None, "The column or key of a record's id, if it is not 'id'.", "reading", "NAME"),
    ]
    measures: Annotated[
        str | Sequence[str],
        Option(
            (),
            f"Add a whole-document score: {NAMES}.",
            "scores",
            "NAME",
            "--measure",
        ),
    ]
    sentences: Annotated[
        bool, Option(False, "List similar sentences, by six ROUGE scores.", "scores")
    ]
    profile: Annotated[
        Profile | PathLike | None, Option(None, "Judge by what `tune` wrote.", "scores", "FILE")
    ]
    min_sentence_words: Annotated[int, Option(5, "Skip shorter sentences.", "scores", "N", least=1)]
    stem: Annotated[bool, Option(False, "Stem words for --measure.", "scores")]
    drop_stopwords: Annotated[bool, Option(False, "Drop stop words for --measure.", "scores")]
    synonyms: Annotated[
        bool, Option(False, "Match WordNet synonyms in measures and sentences.", "scores")
    ]
    language: Annotated[
        str, Option("english", "The language of the stemmer and the stop words.", "scores", "NAME")
    ]
    segment: Annotated[bool, Option(False, "Count Vietnamese words and not syllables.", "scores")]


@cache
def declared() -> dict[str, Option]:
    hints = get_type_hints(Options, include_extras=True)
    return {name: hint.__metadata__[0] for name, hint in hints.items()}
