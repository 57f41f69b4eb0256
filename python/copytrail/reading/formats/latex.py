"""LaTeX as the prose that it prints, through pylatexenc."""

import logging
import re
from collections.abc import Iterable
from functools import partial
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from copytrail.model.details import BlockKind
from copytrail.reading.formats import UnreadableError
from copytrail.reading.formats.composer import WHITE, Colour, Composer, Look, colour_of
from copytrail.reading.formats.plain import decode

Node = Any

_HEADINGS = (
    "title",
    "part",
    "chapter",
    "section",
    "subsection",
    "subsubsection",
    "paragraph",
    "frametitle",
)
_CITATIONS = (
    "cite",
    "citep",
    "citet",
    "parencite",
    "textcite",
    "autocite",
    "footcite",
    "nocite",
    "citeauthor",
    "citeyear",
)
_DEFINITIONS = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand")
_INCLUDES = ("input", "include", "subfile", "includepdf")
# Commands that print no words, with their arguments.
_SILENT = {
    **dict.fromkeys(_CITATIONS, "*[[{"),
    **dict.fromkeys(
        (
            "ref",
            "eqref",
            "autoref",
            "cref",
            "Cref",
            "pageref",
            "label",
            "index",
            "vspace",
            "hspace",
        ),
        "*[{",
    ),
    **dict.fromkeys(
        ("documentclass", "usepackage", "includegraphics", "bibliography", "addbibresource"), "*[{"
    ),
    **dict.fromkeys(
        ("bibliographystyle", "pagestyle", "thispagestyle", "pagenumbering", "phantom", "cline"),
        "{",
    ),
    **dict.fromkeys(
        ("hypersetup", "geometry", "lstset", "graphicspath", "captionsetup", "linespread"), "{"
    ),
    **dict.fromkeys(("setlength", "addtolength", "setcounter", "addtocounter", "rule"), "[{{"),
    **dict.fromkeys(("definecolor", "addcontentsline"), "{{{"),
    **dict.fromkeys(("printbibliography", "maketitle", "today"), "["),
    **dict.fromkeys(_DEFINITIONS, "*{[[{"),
    **dict.fromkeys(_INCLUDES, "[{"),
    "fontsize": "{{",
    "color": "[{",
    "pagecolor": "[{",
    "bibitem": "[{",
}
# Commands that print their last argument.
_PRINTING = {
    **dict.fromkeys((*_HEADINGS, "caption", "author", "footnote", "footnotetext", "thanks"), "*[{"),
    **dict.fromkeys(("textcolor", "colorbox", "href", "foreignlanguage", "scalebox"), "[{{"),
    **dict.fromkeys(("multicolumn", "multirow", "resizebox"), "*{{{"),
    **dict.fromkeys(
        ("mbox", "fbox", "underline", "textsuperscript", "url", "emph", "text", "enquote"), "{"
    ),
    **{f"text{face}": "{" for face in ("bf", "it", "rm", "sc", "sf", "sl", "tt", "up", "normal")},
}
_ENVIRONMENTS: dict[str, tuple[str, BlockKind | None]] = {
    **dict.fromkeys(("quote", "quotation", "displayquote", "quoting", "verse"), ("[", "quotation")),
    **dict.fromkeys(("tabular", "longtable"), ("[{", "table")),
    **dict.fromkeys(("tabularx", "tabular*"), ("{[{", "table")),
    **dict.fromkeys(
        ("minipage", "thebibliography", "multicols", "otherlanguage", "spacing", "subfigure"),
        ("[{", None),
    ),
    **dict.fromkeys(
        ("figure", "figure*", "table", "table*", "itemize", "enumerate", "tikzpicture"), ("[", None)
    ),
}
_COLOURS = {"white": WHITE, "black": (0, 0, 0)}
# What TeX reads by other rules: comments, what is switched off, and code.
_UNPARSED = re.compile(
    r"\\begin\{(?P<name>verbatim|lstlisting|minted|Verbatim|comment|filecontents\*?)\}[^\n]*(?P<code>.*?)\\end\{(?P=name)\}"
    r"|\\(?:url|path|nolinkurl|lstinline(?:\[[^\]]*\])?|mintinline\{\w+\})\{(?P<literal>[^{}\n]*)\}"
    r"|\\href\{[^{}\n]*\}"
    r"|\\(?:verb\*?|lstinline(?:\[[^\]]*\])?)(?P<fence>\W)(?P<word>[^\n]*?)(?P=fence)"
    r"|\\iffalse\b(?:(?!\\if|\\else\b).)*?\\fi\b|%[^\n]*(?:\n[ \t]*(?!\s))?"
    r"|\\def(?P<defined>\\[a-zA-Z@]+)(?P<slots>[#\d]*)(?=\{)|(?P<kept>\\.)",
    re.DOTALL,
)
_PHRASE = re.compile(r"(?:[^\W\d]+[,.]?\s+){4}")
_CODE = "\ue000"
# A command's name, its number of arguments, and whether the first can be left out.
_DEFINED = re.compile(r"command\*?\s*\{?\\([a-zA-Z@]+)\}?\s*(?:\[(\d)\](\s*\[)?)?")
_DEEPEST_EXPANSION, _MOST_EXPANSIONS = 8, 50_000


def extract(data: bytes, composer: Composer) -> None:
    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    _Reader(composer).read(decode(data).replace("\r\n", "\n"))


def _syntax(source: str) -> Any:
    known = latexwalker.get_default_latex_context_db()
    macros = [MacroSpec(name, arguments) for name, arguments in (_SILENT | _PRINTING).items()]
    environments = [
        EnvironmentSpec(name, arguments) for name, (arguments, _) in _ENVIRONMENTS.items()
    ]
    known.add_context_category("prose", macros, environments, prepend=True)
    own = [
        MacroSpec(
            name, ("[" if optional else "{").ljust(int(count), "{") if int(count or 0) else ""
        )
        for name, count, optional in _DEFINED.findall(source)
    ]
    known.add_context_category("own", own, prepend=True)
    return known


class _Reader:
    def __init__(self, composer: Composer) -> None:
        self._composer = composer
        self._to_text = latex2text.LatexNodes2Text(math_mode="text", strict_latex_spaces=True)
        self._defined: dict[str, str] = {}
        self._code: list[str] = []
        self._depth = self._expansions = 0
        self._syntax: Any = None

    def read(self, source: str) -> None:
        source = _UNPARSED.sub(self._set_aside, source)
        self._syntax = _syntax(source)
        nodes = self._parse(source)
        names = [getattr(node, "environmentname", "") for node in nodes]
        if "document" in names:
            body = names.index("document")
            shown = ("title", "author", "pagecolor", "color", *_DEFINITIONS)
            nodes = [
                *(node for node in nodes[:body] if getattr(node, "macroname", "") in shown),
                nodes[body],
            ]
        self._visit(nodes, Look(colour=(0, 0, 0)))

    def _parse(self, source: str) -> list[Node]:
        walker = latexwalker.LatexWalker(source, self._syntax, tolerant_parsing=True)
        return list(walker.get_latex_nodes()[0])

    def _plain(self, node: Node) -> str:
        try:
            return str(self._to_text.node_to_text(node))
        except (AttributeError, IndexError, KeyError, TypeError):  # it lacks an argument
            return " "

    def _set_aside(self, found: re.Match[str]) -> str:
        if found["defined"]:
            return f"\\newcommand{{{found['defined']}}}[{found['slots'].count('#')}]"
        code = found["word"] or found["literal"] or found["code"]
        if not code or found["name"] in ("comment", "filecontents", "filecontents*"):
            return found["kept"] or ""
        self._code.append(code)
        return f"{_CODE}{len(self._code) - 1}{_CODE}"

    def _visit(self, nodes: Iterable[Node], look: Look) -> None:
        for node in filter(None, nodes):
            if isinstance(node, latexwalker.LatexCharsNode):
                self._characters(node.chars, look)
            elif isinstance(node, latexwalker.LatexGroupNode):
                self._visit(node.nodelist, look)
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                self._environment(node, look)
            elif isinstance(node, latexwalker.LatexMacroNode):
                look = self._command(node, look)
            else:
                self._composer.write(self._plain(node) or " ", look)

    def _characters(self, characters: str, look: Look) -> None:
        for number, paragraph in enumerate(re.split(r"\n\s*\n", characters)):
            if number:
                self._composer.end_paragraph()
            for place, piece in enumerate(re.split(rf"{_CODE}(\d+){_CODE}", paragraph)):
                code = "".join(self._code[int(piece) :][:1]) if place % 2 else ""
                if "\n" in code:
                    with self._composer.block("code"):
                        self._composer.write(code.strip("\n"), look)
                else:
                    self._composer.write(code or re.sub(r"\s+", " ", piece), look)

    def _environment(self, node: Node, look: Look) -> None:
        name = node.environmentname
        if name == "thebibliography":
            with self._composer.block("heading"):
                self._composer.write("References", look)
        if name == "tikzpicture":
            for label in node.nodelist:
                if isinstance(label, latexwalker.LatexGroupNode) and _PHRASE.search(_source(label)):
                    self._block(None, label, look._replace(paper=None))
        else:
            # A package's own environment, such as a coloured box, may paint what is under its text.
            is_plain = name in _ENVIRONMENTS or name in ("document", "abstract", "center")
            with self._composer.block(_ENVIRONMENTS.get(name, ("", None))[1]):
                is_table = name.startswith(("tabular", "longtable"))
                self._visit(
                    node.nodelist, look if is_plain and not is_table else look._replace(paper=None)
                )

    def _command(self, node: Node, look: Look) -> Look:
        """The look of what follows."""
        name = node.macroname
        arguments = node.nodeargd.argnlist if node.nodeargd else []
        if name in self._defined:
            self._expand(self._defined[name], arguments, look)
        elif name in _PRINTING and arguments:
            self._print(name, arguments, look)
        elif name in _DEFINITIONS and arguments:
            self._defined[_source(arguments[1]).lstrip("\\")] = _inside(arguments[-1])
        elif name in _INCLUDES:
            self._composer.lost("the files that it includes; check them, or its PDF")
        elif name in ("item", "bibitem", "par"):
            self._composer.end_paragraph()
        elif name in ("color", "pagecolor") and arguments:
            colour = _colour(*arguments)
            return look._replace(colour=colour) if name == "color" else look._replace(paper=colour)
        elif (
            name == "fontsize"
            and arguments
            and (size := re.match(r"\d*\.?\d+(?=pt|$)", _source(arguments[0])))
        ):
            return look._replace(size=float(size[0]))
        elif name in ("nopagecolor", "normalcolor"):
            return look._replace(paper=WHITE) if "page" in name else look._replace(colour=None)
        elif name == "normalsize":
            return look._replace(size=Look().size)
        elif name not in _SILENT:
            self._composer.write(self._plain(node), look)
        return look

    def _expand(self, body: str, arguments: list[Node], look: Look) -> None:
        given = {f"#{number}": _inside(argument) for number, argument in enumerate(arguments, 1)}
        self._expansions += 1
        if self._expansions > _MOST_EXPANSIONS:
            raise UnreadableError("has commands that expand without end")
        if self._depth < _DEEPEST_EXPANSION:
            self._depth += 1
            self._visit(
                self._parse(re.sub(r"#\d", lambda slot: given.get(slot[0], ""), body)), look
            )
            self._depth -= 1

    def _print(self, name: str, arguments: list[Node], look: Look) -> None:
        if name == "textcolor":
            look = look._replace(colour=_colour(*arguments[:2]))
        elif name == "colorbox":
            look = look._replace(paper=_colour(*arguments[:2]))
        if name in ("footnote", "footnotetext", "thanks"):
            self._composer.at_end.append(partial(self._block, "footnote", arguments[-1], look))
        elif name in (*_HEADINGS, "caption", "author"):
            self._block("heading" if name in _HEADINGS else None, arguments[-1], look)
        else:
            opening, closing = "“”" if name == "enquote" else ("", "")
            self._composer.write(opening, look)
            self._visit(arguments[-1:], look)
            self._composer.write(closing, look)

    def _block(self, kind: BlockKind | None, node: Node, look: Look) -> None:
        with self._composer.block(kind):
            self._visit([node], look)


def _inside(argument: Node) -> str:
    text = "" if argument is None else str(argument.latex_verbatim())
    return text[1:-1] if isinstance(argument, latexwalker.LatexGroupNode) else text


def _source(node: Node) -> str:
    return "" if node is None else str(node.latex_verbatim()).strip("{}[] ")


def _colour(model: Node, given: Node) -> Colour | None:
    text = _source(given).replace(" ", "")
    if re.fullmatch(r"1(\.0*)?(,1(\.0*)?){2}|255,255,255", text) or (_source(model), text) == (
        "gray",
        "1",
    ):
        return WHITE
    return colour_of(text) if _source(model) == "HTML" else _COLOURS.get(text)
