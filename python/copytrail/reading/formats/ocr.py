"""Pictures of text, through the Tesseract program."""

import io
import os
import re
import subprocess
import threading
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from PIL import Image, ImageChops, ImageFilter, ImageOps, ImageStat

from copytrail import _native
from copytrail.reading.ocr_options import Ocr, installed_languages

# Tesseract's confidence, from 0 to 100. Below the first a paragraph is junk, and below the second
# it may be in another language.
_LEGIBLE, _CLEAN = 62, 92
_JUNK_WORD = 15
# A chart's labels and a logo's name are shorter: in letters, and in different words.
_SHORTEST_PROSE, _SHORTEST_LINE = 40, 15
_FEWEST_WORDS, _SHORTEST_PHRASE = 8, 4
# In units of the letters' height. It parts a table's cells, or a chart's labels.
_WIDE_GAP = 2.0
# Where a script has no spaces, a word is two Han characters or five letters.
_WORD = re.compile(
    "[\u3040-\u9fff]{1,2}|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{1,5}"
    r"|(?:[^\W\d_]|[\u0900-\u0dff]){2,}"
)
_SIGN = re.compile(r"[=+<>@©®]|^[-—]\S*[-—]$")
_MOST_LANGUAGE_TRIALS = 2
# In pixels. Tesseract wants letters about 25 high, and is slow on more than the second number.
_SMALL_PICTURE, _LARGEST_SIDE = 1500, 4200
# In degrees.
_STEEPEST = 20
_PREVIEW_SIDES = (800, 1600)


class Word(NamedTuple):
    text: str
    confidence: float
    left: float
    top: float
    right: float
    bottom: float


@dataclass
class Paragraph:
    lines: list[list[Word]]

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line]

    @property
    def length(self) -> int:
        """In characters, of which a Han one says as much as three."""
        text = "".join(word.text for word in self.words)
        return len(text) + 2 * len(re.findall("[\u3040-\u9fff]", text))

    @property
    def confidence(self) -> float:
        sizes = [len(word.text) for word in self.words]
        return sum(w.confidence * n for w, n in zip(self.words, sizes, strict=True)) / sum(sizes)

    @property
    def phrases(self) -> list[int]:
        """For each stretch of words with no sign or wide gap in it, how many different ones."""
        phrases: list[set[str]] = [set()]
        for line in self.lines:
            for before, word in zip([None, *line], line, strict=False):
                if _is_far(before, word) or _SIGN.search(word.text):
                    phrases.append(set())
                phrases[-1].update(_WORD.findall(word.text.lower()))
        return list(map(len, phrases))

    @property
    def is_prose(self) -> bool:
        return max(self.phrases) >= _FEWEST_WORDS

    @property
    def is_shaped_like_prose(self) -> bool:
        """Whatever was made of its letters."""
        lines = (line for line in self.lines if not any(map(_is_far, line, line[1:])))
        letters = (sum(map(str.isalpha, "".join(word.text for word in line))) for line in lines)
        return sum(count for count in letters if count >= _SHORTEST_LINE) >= _SHORTEST_PROSE


def _is_far(before: Word | None, word: Word) -> bool:
    if before is None:
        return False
    height = max(word.bottom - word.top, before.bottom - before.top)
    return max(word.left - before.right, before.left - word.right) > _WIDE_GAP * height


@dataclass
class Recognised:
    every: list[Paragraph]
    turn: int = 0
    """The degrees counter-clockwise by which the picture was turned first."""
    slant: float = 0
    """And those by which it was straightened, about its middle."""

    @property
    def paragraphs(self) -> list[Paragraph]:
        """All that is legible of a page of text. Of a chart or a logo, only its prose, if any."""
        legible = [paragraph for paragraph in self.every if paragraph.confidence >= _LEGIBLE]
        phrases = [size for paragraph in legible for size in paragraph.phrases]
        in_phrases = sum(size for size in phrases if size >= _SHORTEST_PHRASE)
        # A list or a poem has prose only when its lines are taken together.
        if in_phrases >= 2 * _FEWEST_WORDS and 2 * in_phrases > sum(phrases):
            return legible
        return [paragraph for paragraph in legible if paragraph.is_prose]

    @property
    def is_incomplete(self) -> bool:
        junk = sum(
            p.length for p in self.every if p.confidence < _LEGIBLE and p.is_shaped_like_prose
        )
        return 5 * junk > sum(paragraph.length for paragraph in self.paragraphs)

    @property
    def is_poor(self) -> bool:
        """Another attempt may do better. A chart whose labels are legible needs none."""
        legible = sum(p.length for p in self.every if p.confidence >= _LEGIBLE)
        return self.is_incomplete or 2 * legible <= sum(p.length for p in self.every)

    @property
    def merit(self) -> float:
        return sum(p.length * max(0, p.confidence - _LEGIBLE) for p in self.every)


def opened(data: bytes) -> list[Image.Image]:
    """A picture's pages as they are shown, in grey. Raises `OSError` for what is no picture."""
    image, pages = Image.open(io.BytesIO(data)), []
    for number in range(getattr(image, "n_frames", 1) if image.format == "TIFF" else 1):
        image.seek(number)
        page = ImageOps.exif_transpose(image)
        if page.has_transparency_data:
            page = Image.alpha_composite(
                Image.new("RGBA", page.size, "white"), page.convert("RGBA")
            )
        page = page.convert("I").point(lambda v: v / 256) if page.mode.startswith("I;16") else page
        pages.append(page.convert("L"))
    return pages


def looks_like_text(image: Image.Image) -> bool:
    for side in _PREVIEW_SIDES:
        preview = image.copy()
        preview.thumbnail((side, 4 * side))
        if _native.looks_like_text(preview.convert("RGB").tobytes(), width=preview.width):
            return True
        if preview.size == image.size:
            break
    return False


class Recogniser:
    """Reads one document's pictures, and keeps to the languages that it finds in them."""

    def __init__(self, options: Ocr, is_alive: Callable[[], None]) -> None:
        self.options = options
        self._is_alive = is_alive
        self._languages = list(options.languages)
        self._trials = 0 if options.languages else _MOST_LANGUAGE_TRIALS
        self._choosing = threading.Lock()

    def read(self, image: Image.Image) -> Recognised:
        slant, size = _slant(image), image.size
        if slant:
            paper = round(ImageStat.Stat(image).median[0])
            image = image.rotate(slant, Image.Resampling.BICUBIC, expand=True, fillcolor=paper)
        margins = (image.width - size[0]) / 2, (image.height - size[1]) / 2
        scale = min(2.5 if max(image.size) < _SMALL_PICTURE else 1, _LARGEST_SIDE / max(image.size))
        size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
        image = image.resize(size, Image.Resampling.BICUBIC)
        if not self._languages:
            self._languages = [
                "eng" if "eng" in installed_languages() else installed_languages()[0]
            ]
        languages, turn = self._languages, 0
        best = self._attempt(image, languages)
        if best.is_poor and (turn := self._upright(image)):
            turned = image.rotate(turn, expand=True)
            attempt = self._attempt(turned, languages)
            image, best, turn = (
                (image, best, 0) if attempt.merit < best.merit else (turned, attempt, turn)
            )
        if (fitting := self._fitting_languages(image, best, languages)) != languages:
            best = max(best, self._attempt(image, fitting), key=lambda found: found.merit)
        if best.is_poor or _has_uneven_light(image):
            local = self._attempt(image, fitting, "-c", "thresholding_method=2")
            best = max(best, local, key=lambda found: found.merit)
        return Recognised(
            [
                _scaled(paragraph, 1 / scale, *(margins[::-1] if turn % 180 else margins))
                for paragraph in best.every
            ],
            turn,
            slant,
        )

    def _fitting_languages(
        self, image: Image.Image, found: Recognised, used: list[str]
    ) -> list[str]:
        """Tries each installed language on the start of the passage that was read worst."""
        doubtful = [p for p in found.every if p.confidence < _CLEAN and p.is_shaped_like_prose]
        with self._choosing:
            if (
                not doubtful
                or self._languages != used
                or not self._trials
                or not installed_languages()[1:]
            ):
                return self._languages
            self._trials -= 1
            worst = max(doubtful, key=lambda p: p.length * (_CLEAN - p.confidence))
            words = Paragraph(worst.lines[:4]).words
            top, bottom = min(word.top for word in words), max(word.bottom for word in words)
            sample = image.crop((0, max(0, top - 12), image.width, bottom + 12))

            def confidence(language: str) -> float:
                lines = [line for p in self._attempt(sample, [language]).every for line in p.lines]
                return Paragraph(lines).confidence if lines else 0

            tried = {
                name: confidence(name) for name in dict.fromkeys([*used, *installed_languages()])
            }
            winner = max(tried, key=tried.__getitem__)
            if tried[winner] >= _LEGIBLE:
                self._languages = list(dict.fromkeys([winner, *used]))
            return self._languages

    def _upright(self, image: Image.Image) -> int:
        report = self._run(image, "--psm", "0", "-c", "min_characters_to_try=20")
        found = re.search(r"Rotate: (\d+)", report)
        return -int(found[1]) % 360 if found else 0

    def _attempt(self, image: Image.Image, languages: Sequence[str], *settings: str) -> Recognised:
        table = self._run(
            image, "-l", "+".join(languages), *settings, "-c", "tessedit_create_tsv=1"
        )
        rows = [
            row for line in table.split("\n")[1:] if len(row := line.rstrip("\r").split("\t")) == 12
        ]
        paragraphs = []
        for _, own in groupby((row for row in rows if row[11].strip()), lambda row: row[2:4]):
            lines = [list(map(_word, line)) for _, line in groupby(own, lambda row: row[4])]
            paragraphs.append(Paragraph(lines))
        return Recognised(paragraphs)

    def _run(self, image: Image.Image, *arguments: str) -> str:
        picture = io.BytesIO()
        image.save(picture, "PPM")
        done = subprocess.run(
            ["tesseract", "stdin", "stdout", "--dpi", "300", *arguments],
            input=picture.getvalue(),
            capture_output=True,
            # Its own threads are slower than one for each picture.
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        )
        self._is_alive()
        return done.stdout.decode(errors="replace")


def _slant(image: Image.Image) -> float:
    """The turn at which the rows of ink differ most. Tesseract copes with a slight one itself."""
    small = image.copy()
    small.thumbnail((600, 600))
    ink = ImageChops.subtract(small.filter(ImageFilter.BoxBlur(6)), small).convert("F")

    def sharpness(degrees: float) -> float:
        turned = ink.rotate(degrees, Image.Resampling.NEAREST, expand=True)
        rows = array("f", turned.resize((1, turned.height), Image.Resampling.BOX).tobytes())
        return sum(((x - y) * turned.width) ** 2 for x, y in zip(rows, rows[2:], strict=False))

    best = max(range(-_STEEPEST, _STEEPEST + 1), key=sharpness)
    return best if abs(best) > 1 and sharpness(best) > 1.5 * sharpness(0) else 0


def _has_uneven_light(image: Image.Image) -> bool:
    """One threshold for the whole picture would turn its shadows black."""
    tiles = image.resize((8, 8), Image.Resampling.BOX).tobytes()
    return max(tiles) - min(tiles) > 90


def _word(row: list[str]) -> Word:
    left, top, width, height, confidence = map(float, row[6:11])
    return Word("".join(row[11].split()), confidence, left, top, left + width, top + height)


def _scaled(paragraph: Paragraph, factor: float, left: float, top: float) -> Paragraph:
    """Without the specks that were taken for signs."""

    def is_kept(word: Word) -> bool:
        return word.confidence >= _JUNK_WORD or len(word.text) > 2 or len(paragraph.words) < 3

    lines = (
        [
            Word(
                *word[:2],
                *(side * factor - by for side, by in zip(word[2:], (left, top) * 2, strict=True)),
            )
            for word in line
            if is_kept(word)
        ]
        for line in paragraph.lines
    )
    return Paragraph(list(filter(None, lines)) or paragraph.lines)
