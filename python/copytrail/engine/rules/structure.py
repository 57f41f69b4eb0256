"""The parts of a document that every document of its kind has."""

from copytrail.engine.rules.acknowledgements import acknowledgement_spans
from copytrail.engine.rules.citations import citation_spans
from copytrail.engine.rules.contents import contents_spans
from copytrail.engine.rules.front_matter import front_matter_spans
from copytrail.engine.rules.sentences import Spans, lower
from copytrail.engine.rules.statements import statement_spans
from copytrail.model.document import Document
from copytrail.model.report import StockReason


def structure_spans(document: Document) -> dict[StockReason, Spans]:
    text = document.visible_text
    lowered = lower(text)
    found: dict[StockReason, Spans] = {
        "contents": contents_spans(document),
        "front-matter": front_matter_spans(text, lowered),
        "acknowledgements": acknowledgement_spans(text, lowered) + statement_spans(text, lowered),
        "citations": citation_spans(document),
    }
    return {reason: spans for reason, spans in found.items() if spans}
