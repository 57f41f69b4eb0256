"""Markdown and Jupyter notebooks, as the page that they are shown as."""

import json
import re
from collections.abc import Sequence
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from copytrail.reading.formats.composer import Composer
from copytrail.reading.formats.plain import decode
from copytrail.reading.formats.web import html

_SETTING = re.compile(r"^[\s-]*[\w-]+:", re.MULTILINE)
_FEWEST_WORDS_OF_PROSE = 4
_TEX_COMMAND = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\[a-zA-Z]+|[{}]")


def extract(data: bytes, composer: Composer) -> None:
    html.read(_parser().render(decode(data)), composer)


def extract_notebook(data: bytes, composer: Composer) -> None:
    """What was typed into its cells. A program's output is nobody's writing."""
    notebook = json.loads(decode(data))
    for cell in (
        cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]
    ):
        source = "".join(cell.get("source") or cell.get("input") or "")
        if cell.get("cell_type") == "code":
            with composer.block("code"):
                composer.write(source)
            continue
        for name, kinds in cell.get("attachments", {}).items():
            for kind, encoded in kinds.items():
                source = source.replace(
                    f"attachment:{name}", f"data:{kind};base64,{''.join(''.join(encoded).split())}"
                )
        html.read(_parser().render(source), composer)


@cache
def _parser() -> MarkdownIt:
    # It would leave out, and say nothing of, what is nested more deeply than its limit.
    parser = MarkdownIt("commonmark", {"maxNesting": 10_000}).enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).use(footnote_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.add_render_rule("front_matter", _front_matter)
    for rule in ("math_inline", "math_inline_double", "math_block", "math_block_label"):
        parser.add_render_rule(rule, _formula)
    for rule in ("footnote_ref", "footnote_anchor"):
        parser.add_render_rule(rule, lambda *_: "")
    return parser


def _front_matter(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    """A title or an abstract is shown, and settings are not."""
    values = _SETTING.split(tokens[index].content)
    return "".join(
        f"<p>{escape(text)}</p>" for text in values if len(text.split()) >= _FEWEST_WORDS_OF_PROSE
    )


def _formula(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    text = escape(_TEX_COMMAND.sub(" ", tokens[index].content))
    return f"<p>{text}</p>" if tokens[index].block else text
