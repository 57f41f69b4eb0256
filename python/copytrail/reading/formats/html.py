"""HTML, through selectolax."""

import re

from selectolax.lexbor import LexborHTMLParser

from copytrail.reading.formats import Extracted
from copytrail.reading.formats.plain import decode

_NOT_CONTENT = ["head", "script", "style", "template", "noscript", "del", "rt"]
_BLOCKS = (
    "address,article,aside,blockquote,button,caption,dd,div,dt,figcaption,footer,h1,h2,h3,h4,h5,h6,"
    "header,hr,li,main,nav,option,p,pre,section,summary,td,th,tr"
)
# Stand-ins that survive the folding of white space.
_PARAGRAPH, _LINE = "\u2029", "\u2028"


def extract(data: bytes) -> Extracted:
    tree = LexborHTMLParser(decode(data))
    tree.strip_tags(_NOT_CONTENT)
    for node in tree.css("br"):
        node.insert_after(_LINE)
    for node in tree.css(_BLOCKS):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    text = re.sub(r"[ \t\r\n\f]+", " ", tree.root.text() if tree.root else "")
    paragraphs = (paragraph.strip().replace(_LINE, "\n") for paragraph in text.split(_PARAGRAPH))
    return Extracted("".join(f"{paragraph}\n\n" for paragraph in paragraphs if paragraph))
