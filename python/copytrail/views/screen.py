"""Lines, tables and two columns of text on a terminal."""

import shutil
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from copytrail.views.labels import one_line
from copytrail.views.marking import Stretches

_MATCH = "bold underline red"
_FILE_WIDTH = 100
_NARROWEST = 27


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which here means a similar document


class Screen:
    """Standard output. Everything that it is given is shown as text."""

    def __init__(self) -> None:
        width = max(shutil.get_terminal_size((_FILE_WIDTH, 0)).columns, _NARROWEST)
        self._console = _Console(width=width, force_jupyter=False)
        self.has_styles = bool(self._console.color_system) and not self._console.no_color

    def line(self, text: str = "", style: str = "") -> None:
        self._console.print(Text(one_line(text), style), soft_wrap=True)

    def table(
        self, columns: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int]
    ) -> None:
        """The columns in `left` hold text, and wrap if they must. The others hold figures."""
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for number, heading in enumerate(columns):
            table.add_column(
                Text(heading), justify="left" if number in left else "right", overflow="fold"
            )
        for row in rows:
            table.add_row(*(Text(one_line(cell)) for cell in row))
        self._console.print(table)

    def columns(self, headings: Sequence[str], rows: Iterable[Sequence[Stretches]]) -> None:
        """Two texts side by side. Without styles, marked words stand in double brackets."""
        table = Table(
            box=box.MINIMAL, show_edge=False, pad_edge=False, show_lines=True, expand=True
        )
        for heading in headings:
            table.add_column(Text(one_line(heading)), header_style="cyan", ratio=1, overflow="fold")
        for row in rows:
            table.add_row(*(Text.assemble(*map(self._stretch, side)) for side in row))
        self._console.print(table)

    def _stretch(self, stretch: tuple[str, bool]) -> Text:
        text, is_marked = one_line(stretch[0]), stretch[1]
        if is_marked:
            return Text(text, _MATCH) if self.has_styles else Text(f"[[{text}]]")
        return Text(text)
