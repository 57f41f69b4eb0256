"""Sentences that thank someone or name a funder. Other prose counts, under whatever heading."""

import re

from copytrail._native import Pattern
from copytrail.engine.rules.sentences import Spans, joined, sentences_at

_HEADINGS = Pattern(
    "acknowle|funding|lời cảm ơn|danksagung|remerciement|agradecimiento|благодарност|致谢|謝辞"
)
_CLUES = Pattern("thank|grat|indebted|support|fund|sponsor|grant|opinion|views|reprints|acknowle")
_CLUES_IN_OTHER_LANGUAGES = Pattern("cảm ơn|biết ơn|dank|remerci|agrade|благодар|感谢|感謝|资助")
# In characters after the heading.
_SECTION = 3000
# In characters. No more than this, or a fifth of the document, is set aside.
_MOST = 2500
# Thanks are mostly names. A sentence with more other words has prose run into it.
_MOST_SMALL_WORDS = 50

_THANKS = (
    r"\b(?:we|i|authors?)\b.{0,50}"
    r"\b(?:thank|acknowledge(?! that)|grateful|indebted|gratitude)"
    r"|\b(?:many|special|our|my|sincere) (?:thanks|gratitude)"
    r"|^\W*thanks (?:also |are |go |is )*(?:due )?to\b"
)
_FUNDED = (
    r"\b(?:supported|assisted|funded|sponsored|financed|financially|funding|support)\b"
    r".{0,40}\b(?:by|from|under|of)\b"
)
_OWN_WORK = (
    r"\b(?:this|our|the present|authors?|[a-z]+'s) (?:\w+ ){0,2}"
    r"(?:work|research|study|project|paper|material|article|is|was|are)\b"
)
_FOR_HELP = (
    r"reviewer|referee|comment|discussion|suggestion|feedback|advice|supervis|guidance|assistance"
    r"|\bdrafts?\b|colleague|providing|\bgrants?\b|\bsupport (?:of|from)"
)
_FUNDER = (
    r"\b(?:grants?|contracts?|fellowship|scholarship|foundation|council|ministry|agency|award)\b"
    r"|[a-z]-?\d{4}"
)
_DISCLAIMER = (
    r"\b(?:opinions|views)\b.{0,200}"
    r"(?:those of the author|not necessarily (?:reflect|represent)|do not reflect)"
    r"|authori[sz]ed to reproduce and distribute"
)


def acknowledgement_spans(text: str, lowered: str) -> Spans:
    headings = [at for at in _HEADINGS.starts(lowered) if _is_heading(text, lowered, at)]
    clues = _CLUES.starts(lowered)
    if headings:
        clues += [*headings, *_CLUES_IN_OTHER_LANGUAGES.starts(lowered)]
    spans, room = [], max(_MOST, len(text) // 5)
    for start, end in sentences_at(text, clues):
        sentence = " ".join(lowered[start:end].replace("-\n", "").split())
        if sum(word.islower() for word in text[start:end].split()) > _MOST_SMALL_WORDS:
            continue
        is_headed = any(start - _SECTION < at < end for at in headings)
        is_heading = len(sentence) < 30 and any(start <= at < end for at in headings)
        if (is_heading or _is_acknowledgement(sentence, is_headed)) and end - start <= room:
            spans.append((start, end))
            room -= end - start
    return [(start, end) for start, end in joined(text, spans) if end - start >= 30]


def _is_heading(text: str, lowered: str, at: int) -> bool:
    starts_line = re.search(r"(?:^|[\n.])[\d\s.]*\Z", text[max(0, at - 8) : at])
    word = lowered[at : at + 20].partition(" ")[0].partition("\n")[0]
    is_whole = re.match(r"[\w ]{2,20}?[ \t\r]*[\n.:]|\w+ [A-Z]", text[at : at + 30])
    return bool(
        starts_line
        and is_whole
        and not text[at].islower()
        and not word.endswith(("ge", "ging", "ged"))
    )


def _is_acknowledgement(sentence: str, is_headed: bool) -> bool:
    if re.search(_DISCLAIMER, sentence):
        return True
    thanks, funded = re.search(_THANKS, sentence), re.search(_FUNDED, sentence)
    if is_headed:
        names_funder = re.search(_FUNDER, sentence) and (funded or "grant" in sentence)
        is_foreign = _CLUES_IN_OTHER_LANGUAGES.starts(sentence)
        is_funded = funded and re.search(_OWN_WORK, sentence)
        return bool(
            thanks
            or names_funder
            or is_funded
            or is_foreign
            or re.search(r"\bthanks?\b(?! to [a-z]+ [a-z])", sentence)
        )
    if thanks:
        return bool(re.search(_FOR_HELP, sentence))
    return bool(funded and re.search(_OWN_WORK, sentence) and re.search(_FUNDER, sentence))
