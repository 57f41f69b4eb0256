"""HTML, Markdown, notebooks and LaTeX are read as the page that they make."""

import json

import copytrail
import pytest
from samples import blocks, hidden
from texts import P, Q


def read(text, name):
    return copytrail.read_bytes(text.encode(), name)


def test_html_keeps_words_whole_and_paragraphs_apart():
    page = "<title>T</title><p>har<b>bour</b> caf&eacute;</p><p>one<br>two<script>x</script>"
    assert read(page, "page.HTM").text == "harbour café\n\none\ntwo\n\n"


@pytest.mark.parametrize(
    "rules",
    [
        "#q {display: none}",
        "div {color: white}",
        "div {font-size: 10%} p {font-size: 1em}",
        "#q {color: #fefefe} p.a {color: black}",
        ".a {opacity: 0 !important} #q {opacity: 1}",
        "@media screen {.a {visibility: hidden}}",
        ".a {position: absolute; left: -9999px}",
        ".a {height: 0; overflow: hidden}",
        ".a {font: 0/0 serif}",
        "div {background: black}",
        ".a {color: rgba(0, 0, 0, 0)}",
    ],
)
def test_css_that_hides(rules):
    document = read(f"<style>{rules}</style><p>{P}<div><p id=q class=a>{Q}</div>", "a.html")
    assert hidden(document) == [Q]


@pytest.mark.parametrize(
    "rules",
    [
        "div {background: navy; color: white}",
        "div {background: url(sea.jpg); color: white}",
        "body::before {position: fixed; background: navy} div {color: white}",
        ".a {display: none} @media (width >= 48rem) {.a {display: block}}",
        ".a {opacity: 0; animation: appear 1s forwards}",
        "html {font-size: 100px} .a {font-size: .16rem}",
        "html {color-scheme: dark; color: white}",
        "div {font-size: 0} p {font-size: 14px}",
        "div {visibility: hidden} p {visibility: visible}",
        ".a {display: none} #q {display: block}",
        "@media print {.a {display: none}} .a::before {display: none} .a:hover {opacity: 0}",
        "p:unknown(x) {display: none} .a {font: 300 1rem/1.5 serif}",
    ],
)
def test_css_that_does_not(rules):
    document = read(f"<style>{rules}</style><div><p id=q class=a>{Q}</div>", "a.html")
    assert (document.text.strip(), hidden(document)) == (Q, [])


def test_the_unseen_copy_of_a_formula_raises_no_flag():
    copy = (
        "<span class=katex-mathml style='clip:rect(1px,1px,1px,1px)'><math><mi>x</mi></math></span>"
    )
    assert (
        read(f"<p>Let <span class=katex>{copy}<span>x</span></span> be", "a.html").text
        == "Let x be\n\n"
    )


def test_a_page_nested_very_deeply():
    assert read("<font>" * 5000 + P, "a.html").text.strip() == P


def test_markdown():
    source = (
        "---\ntitle: On the old harbour\noutput: html_document\n---\n"
        "# Harbours\n\nA [*li*nk](http://x.y/z)[^1] "
        f"costs $5 or $6, and $\\frac{{a}}{{b}}$.\n\n> {P}\n\n<!-- {Q} -->\n\n[^1]: {Q}\n"
    )
    document = read(source, "a.md")
    assert (
        document.text.split()
        == f"On the old harbour Harbours A link costs $5 or $6, and a b . {P} {Q}".split()
    )
    assert [blocks(document, kind) for kind in ("heading", "quotation", "footnote")] == [
        ["Harbours"],
        [P],
        [Q],
    ]


def test_a_notebook_without_its_outputs():
    cells = [
        {"cell_type": "markdown", "source": ["**The**", P[3:]]},
        {"cell_type": "code", "source": "ships = 12", "outputs": [{"text": Q}]},
    ]
    document = read(json.dumps({"cells": cells}), "a.ipynb")
    assert (document.text, blocks(document, "code")) == (f"{P}\n\nships = 12\n\n", ["ships = 12"])


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("one % two\n three \\% four", "one three % four"),
        (r"a~b \emph{c}\label{x} \citep[p.~3]{y} ``d'' \href{http://x}{e}", "a b c “d” e"),
        (r"one \iffalse two \fi three", "one three"),
        (
            r"\newcommand{\port}{old harbour} the \port{} \def\sea{North Sea}\sea",
            "the old harbour North Sea",
        ),
        (r"\newcommand{\loud}[1]{\textbf{#1}} \loud{one} \unknown{two}", "one two"),
        (r"\verb|a%b| \lstinline|c%d| \href{x%20y}{e} \url{f%20g} h", "a%b c%d e f%20g h"),
        (r"\newcommand{\draft}[1]{} \def\said#1{he said #1} \draft{no} \said{yes}", "he said yes"),
        (
            r"\begin{tikzpicture}\node[a] at (0,0) {five words in a box};\end{tikzpicture}",
            "five words in a box",
        ),
        (r"\pagecolor{black}\color{white} one \nopagecolor\color{black} two", "one two"),
        (
            r"\documentclass{article}\title{One}\geometry{a4paper}\begin{document}two\end{document}no",
            "One two",
        ),
        (r"\colorbox{navy}{\textcolor{white}{seen}} $\alpha+\phantom{z}1$", "seen α+1"),
    ],
)
def test_latex(source, text):
    document = read(source, "a.tex")
    assert (document.text.split(), hidden(document)) == (text.split(), [])


def test_latex_says_that_included_files_were_not_read():
    assert "files that it includes" in read(r"Thesis \input{chapter}", "a.tex").notes[0]
