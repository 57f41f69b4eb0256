"""Whether pictures are read, and in which languages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from copytrail.errors import InputError, MissingDependencyError

OcrMode = Literal["auto", "never"]
Languages = str | Sequence[str]

INSTALL = "install Tesseract with its language data, such as Debian's tesseract-ocr"
# These hold no language.
_HELPERS = {"osd", "equ", "snum"}


@cache
def installed_languages() -> tuple[str, ...]:
    import subprocess

    try:
        listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return ()
    names = listing.stdout.decode(errors="replace").splitlines()[1:]
    return tuple(name for name in map(str.strip, names) if name and name not in _HELPERS)


@dataclass(frozen=True, slots=True)
class Ocr:
    mode: OcrMode = "auto"
    languages: tuple[str, ...] = ()
    """Tesseract's codes. Without any, those of the installed ones that fit each document."""

    @classmethod
    def of(cls, mode: OcrMode, languages: Languages | None) -> "Ocr":
        if mode not in ("auto", "never"):
            raise InputError(f"ocr must be auto or never, not {mode!r}")
        given = languages if isinstance(languages, str) else "+".join(languages or ())
        names = tuple(dict.fromkeys(re.findall(r"[^\s+,]+", given)))
        if names and mode == "never":
            raise InputError("an OCR language has no use where ocr is never")
        if missing := [name for name in names if name not in installed_languages()]:
            known = ", ".join(installed_languages())
            raise MissingDependencyError(
                f"Tesseract has no language {missing[0]!r} here, only {known}; install its data"
                if known
                else f"an OCR language needs Tesseract; {INSTALL}"
            )
        return cls(mode, names)

    @property
    def is_usable(self) -> bool:
        return self.mode == "auto" and bool(installed_languages())

    @property
    def remedy(self) -> str:
        """What would let a picture be read that was not."""
        if self.mode == "never":
            return "OCR is switched off"
        if self.is_usable:
            return "OCR could not read it: it may be handwritten, blurred or in another language"
        return f"for OCR, {INSTALL}"

    @property
    def label(self) -> str:
        """Changes whenever OCR might give another text."""
        return "+".join(self.languages or installed_languages()) if self.is_usable else ""
