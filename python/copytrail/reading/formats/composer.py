"""Gathers what a parser finds into the text that a person sees, and its layout."""

import base64
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from copytrail.model.boxes import Boxes
from copytrail.model.details import BlockKind, Layout
from copytrail.model.notice import Notice, NoticeCode
from copytrail.reading.formats import Extracted, UnreadableError
from copytrail.reading.formats.indents import Indented, inset_passages
from copytrail.reading.formats.vietnamese_fonts import converter
from copytrail.reading.ocr_options import Ocr

if TYPE_CHECKING:
    from PIL.Image import Image

    from copytrail.reading.formats.ocr import Recognised, Recogniser

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)

# In points.
_SMALLEST_LEGIBLE = 4.0
# Out of 255, in any one of the three colours.
_LEAST_CONTRAST = 24
_DEEPEST_EMBEDDING = 3


class Look(NamedTuple):
    """What decides whether a run of text can be seen, and which letters it shows."""

    colour: Colour | None = None
    """`None` is automatic, which is always legible."""
    paper: Colour | None = WHITE
    """`None` is a picture, or something else that is not followed."""
    size: float = 12.0
    is_off: bool = False
    """It is marked as hidden, and takes up no room."""
    is_clear: bool = False
    """It is transparent or out of sight."""
    font: str = ""

    @property
    def is_seen(self) -> bool:
        if self.is_off or self.is_clear or self.size < _SMALLEST_LEGIBLE:
            return False
        if self.colour is None or self.paper is None:
            return True
        return any(
            abs(x - y) >= _LEAST_CONTRAST for x, y in zip(self.colour, self.paper, strict=True)
        )


def colour_of(digits: str | None) -> Colour | None:
    """From six hexadecimal digits."""
    try:
        red, green, blue = bytes.fromhex((digits or "").removeprefix("#"))
    except ValueError:
        return None
    return red, green, blue


class Composer:
    def __init__(
        self,
        ocr: Ocr,
        is_alive: Callable[[], None],
        parse: Callable[[bytes, str, "Composer"], None],
        read_picture: Callable[[bytes, "Composer"], set[NoticeCode]],
    ) -> None:
        self.ocr = ocr
        self._is_alive = is_alive
        self._parse = parse
        self._read_picture = read_picture
        self._recogniser: Recogniser | None = None
        self._parts: list[str] = []
        self._length = self._paragraph_start = self._depth = 0
        self._legacy: tuple[Callable[[str], str], str] | None = None
        self._hidden: list[str] = []
        self._was_hidden = False
        self._pages: list[int] = []
        self._boxes: list[tuple[int, int, int, str]] = []
        self._blocks: list[tuple[int, int, BlockKind]] = []
        self._indents: list[Indented] = []
        self._recognised: list[tuple[int, int]] = []
        self._notices: list[Notice] = []
        self._pictures: Counter[NoticeCode] = Counter()
        self._pictures_seen: set[int] = set()
        self.meta: dict[str, Any] = {}
        self.at_end: list[Callable[[], None]] = []
        """Work that is put off until the main text has ended, such as footnotes."""

    @property
    def position(self) -> int:
        self._convert()
        return self._length

    def write(self, text: str, look: Look = Look()) -> None:  # noqa: B008 (it is immutable)
        if look.is_seen and self._length == self._paragraph_start and not self._legacy:
            text = text.lstrip(" ")
        if not text:
            return
        if not look.is_seen:
            if self._was_hidden:
                self._hidden[-1] += text
            else:
                self._hidden.append(text)
            # White letters still take up room, and are used in place of spaces.
            is_tiny = look.size < _SMALLEST_LEGIBLE and not any(map(str.isspace, text))
            if not (look.is_off or is_tiny) and not self._ends_with((" ", "\n")):
                self._append(" ")
            self._was_hidden = True
            return
        self._was_hidden = False
        convert = converter(look.font)
        if self._legacy and self._legacy[0] is not convert:
            self._convert()
        if convert:  # a letter and its marks can be in different runs
            self._legacy = convert, self._legacy[1] + text if self._legacy else text
        else:
            self._append(text)

    def write_placed(self, text: str, boxes: bytes) -> None:
        """Words of a PDF's page, with four floats for each."""
        start = self.position
        self._append(text)
        if not self._depth:
            self._boxes.append(
                (start, self._length, len(self._pages), base64.b64encode(boxes).decode())
            )

    def hide(self, text: str) -> None:
        self._hidden.append(text)
        self._was_hidden = False

    def end_paragraph(self, kind: BlockKind | None = None, indent: float | None = None) -> None:
        """`indent` is in points, and is given for a paragraph of the body that is no list item."""
        self._was_hidden = False
        start = self._paragraph_start
        if self.position == start:
            return
        self._append("\n" if self._ends_with("\n") else "\n\n")
        self._paragraph_start = self._length
        if kind:
            self.mark(start, kind)
        elif indent is not None:
            self._indents.append(Indented(start, self._length, indent))

    def start_page(self) -> None:
        if not self._depth:
            self._pages.append(self.position)

    def mark(self, start: int, kind: BlockKind) -> None:
        """What was written since `start` is a block. Neighbours of one kind are joined."""
        if self.position == start:
            return
        if kind != "heading" and self._blocks and self._blocks[-1][1:] == (start, kind):
            start = self._blocks.pop()[0]
        self._blocks.append((start, self._length, kind))

    @contextmanager
    def block(self, kind: BlockKind | None) -> Iterator[None]:
        """One or more paragraphs."""
        self.end_paragraph()
        start = self.position
        yield
        self.end_paragraph()
        if kind:
            self.mark(start, kind)

    def mark_recognised(self, start: int) -> None:
        if self._recognised and start - self._recognised[-1][1] <= 2:
            start = self._recognised.pop()[0]
        self._recognised.append((start, self.position))

    def note(self, code: NoticeCode, message: str) -> None:
        if Notice(code, message) not in self._notices:
            self._notices.append(Notice(code, message))

    def lost(self, what: str) -> None:
        self.note("partly-read", f"Not checked: {what}.")

    def embed(self, data: bytes, name: str, what: str) -> None:
        """A file inside this one. `what` describes it in a note, and must name nobody."""
        if self._depth >= _DEEPEST_EMBEDDING:
            self.lost(f"{what}, which is nested too deeply")
            return
        self._depth += 1
        try:
            with self.block(None):
                self._parse(data, name, self)
        except UnreadableError as error:
            self.lost(f"{what}, which {error}")
        finally:
            self._depth -= 1

    def recognise(self, image: "Image") -> "Recognised | None":
        """`None` without OCR. Several threads may call it."""
        from copytrail.reading.formats.ocr import Recogniser

        if not self.ocr.is_usable:
            return None
        self._recogniser = self._recogniser or Recogniser(self.ocr, self._is_alive)
        return self._recogniser.read(image)

    def picture(self, data: bytes) -> None:
        """Reads it if it seems to hold text, and only once, however often it is shown."""
        if data and hash(data) not in self._pictures_seen:
            self._pictures_seen.add(hash(data))
            self._pictures.update(self._read_picture(data, self))

    def result(self) -> Extracted:
        """Hidden text goes last, where it can't interrupt the passages that a reader sees."""
        while self.at_end:
            self.at_end.pop(0)()
        self.end_paragraph()
        hidden = []
        for piece in (" ".join(piece.split()) for piece in self._hidden):
            if any(map(str.isalnum, piece)):
                hidden.append((self._length, self._length + len(piece)))
                self._append(f"{piece}\n\n")
        if count := self._pictures["ocr"]:
            self.note("ocr", f"Read by OCR, which can misread words: {_pictures(count)}.")
        if count := self._pictures["needs-ocr"]:
            self.note("needs-ocr", f"Not checked: {_pictures(count)} of text; {self.ocr.remedy}.")
        self._blocks += [(start, end, "quotation") for start, end in inset_passages(self._indents)]
        layout = Layout(
            tuple(self._pages), tuple(hidden), tuple(sorted(self._blocks)), tuple(self._recognised)
        )
        boxes = Boxes(*zip(*self._boxes, strict=True))
        return Extracted("".join(self._parts), layout, tuple(self._notices), boxes, self.meta)

    def _append(self, text: str) -> None:
        self._convert()
        self._parts.append(text)
        self._length += len(text)

    def _convert(self) -> None:
        if self._legacy:
            (convert, text), self._legacy = self._legacy, None
            self._append(convert(text))

    def _ends_with(self, ends: str | tuple[str, ...]) -> bool:
        self._convert()
        return not self._parts or self._parts[-1].endswith(ends)


def _pictures(count: int) -> str:
    return "1 picture" if count == 1 else f"{count:,} pictures"
