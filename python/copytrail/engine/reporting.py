"""Applies the rules to a document's matches, one after another, and builds its report."""

import datetime
import re
from collections.abc import Iterator, Sequence

from copytrail.engine.candidates import Candidate
from copytrail.engine.credit import Holding, credited
from copytrail.engine.disguised_prose import prose_among
from copytrail.engine.holders import name_holders
from copytrail.engine.origins import Verdict, weigh
from copytrail.engine.particulars import drop_particulars
from copytrail.engine.passages import passage_of
from copytrail.engine.query import Query
from copytrail.engine.rarity import Rarity
from copytrail.model.alignment import UNSCORED
from copytrail.model.identity import Relation
from copytrail.model.meta import is_later, parse_date
from copytrail.model.notice import Notice
from copytrail.model.report import AsideReason, Report, SetAside, Source, Tier
from copytrail.model.score import outlasts
from copytrail.model.word_sets import NO_WORDS, WordSet, union

_SHORTEST_PASSAGE = 12
_SPACED_LETTERS = r"(?:\b[A-Za-z\xc0-\u052f][^\w\n]{1,2}){40}"


def report_on(
    query: Query,
    candidates: Sequence[Candidate],
    rarity: Rarity,
    *,
    searched: int,
    notices: Sequence[Notice],
    limited: bool,
    lists_every_source: bool,
) -> Report:
    verdict, holdings = _apply_rules(query, candidates, rarity)
    aside: dict[AsideReason, WordSet] = {}
    if verdict.formulas != query.counted:
        aside["stock"] = verdict.formulas
    if query.settings.options["exclude_quotes"]:
        aside["quotation"] = _without_quotations(query, verdict.ranked)
    counted = query.counted - union(aside.values())
    set_aside = query.set_aside + [
        SetAside(*span, reason)
        for reason, words in aside.items()
        if words
        for span in query.suspect.spans_of(words.runs)
    ]
    query.require_words(counted, set_aside)
    sources = [
        _source(query, each, rank, counted)
        for rank, each in enumerate(dict.fromkeys([*verdict.ranked, *candidates]))
        if each.passages
        or each.match.scored.is_case
        or (lists_every_source and each.tier is not Tier.READING)
    ]
    document = query.document
    report = Report(
        document=document.id,
        words=len(counted),
        similarity=0.0,
        quoted=0.0,
        sources=tuple(sources),
        set_aside=tuple(sorted(set_aside, key=lambda item: item.start)),
        flags=query.flags,
        left_out=tuple(item for each in candidates for item in each.left_out()),
        limited=limited,
        ocr=document.layout.ocr,
        notices=(*document.notices, *notices, *_cautions(query, sources)),
        text=document.text,
        meta=document.meta,
        headings=tuple(block[:2] for block in document.layout.blocks if block[2] == "heading"),
        boxes=document.boxes,
        file_digest=document.origin.file_digest,
        checked=datetime.date.today().isoformat(),
        searched=searched,
        searched_in=query.settings.searched_in,
        settings=query.settings.described,
        prompt_words=query.prompt_words,
        positions_aside=tuple((query.every_word - counted).runs),
        positions_quoted=tuple(query.quotations) if sources else (),
        positions_common=tuple(verdict.common.runs),
    )
    return credited(report, holdings, query.suspect.spans_of)


def _apply_rules(
    query: Query, candidates: Sequence[Candidate], rarity: Rarity
) -> tuple[Verdict, list[Holding]]:
    references = query.labelled.get("references")
    if references and (prose := prose_among(references, candidates)):
        query.count_after_all(prose)
    for candidate in candidates:
        if reason := query.exclusion_of(candidate.match.header):
            candidate.leave_out(candidate.passages, reason)
            candidate.match = candidate.match._replace(scored=UNSCORED)
        for label, words in query.labelled.items():
            candidate.take_out(words, label)
    forms = NO_WORDS
    if candidates and not query.settings.options["keep_stock"]:
        forms = drop_particulars(query, candidates)
    if not (matching := [each for each in candidates if each.passages]):
        return Verdict([], NO_WORDS, forms), []
    name_holders(matching)
    held = {each: each.words for each in matching}
    verdict = weigh(query, matching, rarity)
    formulas = (verdict.formulas | forms) - union(each.words for each in matching)
    least = query.settings.options["min_words"]
    for each in matching if least else ():
        each.leave_out(
            (passage for passage in each.passages if len(passage.words) < least), "short"
        )
    holdings = [
        Holding(each.match.header.id, None if each.tier is Tier.OWN else each.holder, held[each])
        for each in verdict.ranked
    ]
    return verdict._replace(formulas=formulas), holdings


def _without_quotations(query: Query, candidates: Sequence[Candidate]) -> WordSet:
    quoted = union(each.words for each in candidates) & query.in_quotes
    for each in candidates:
        each.passages = [passage for passage in each.passages if outlasts(passage.words, quoted)]
    return quoted


def _source(query: Query, candidate: Candidate, rank: int, counted: WordSet) -> Source:
    header, scored = candidate.match.header, candidate.match.scored
    return Source(
        id=header.id,
        similarity=len(candidate.words & counted) / len(counted),
        unique=0.0,
        scores=dict(scored.scores),
        passages=tuple(passage_of(query, each, header.layout.pages) for each in candidate.passages),
        meta=header.meta,
        same_author=Relation.SAME_AUTHOR in candidate.relation,
        earlier_version=candidate.earlier_version,
        similar=scored.similar,
        sentences=scored.sentences,
        identical=len(candidate.identical & counted) / len(counted),
        later=is_later(header.meta, query.document.meta) or None,
        reading=candidate.tier is Tier.READING or None,
        common=candidate.is_common or None,
        rank=rank,
        is_in_set=candidate.is_classmates,
        is_explained=candidate.is_explained,
    )


def _cautions(query: Query, sources: Sequence[Source]) -> Iterator[Notice]:
    text = query.document.text
    if query.is_only_prompt:
        yield Notice("only-prompt", "A file has nothing but the class's prompt or cover sheet.")
    elif len(query.counted) < _SHORTEST_PASSAGE and not any(source.passages for source in sources):
        yield Notice(
            "too-short", "The document is too short for a reused passage to be recognised."
        )
    if 3 * query.suspect.words > len(text) and re.search(_SPACED_LETTERS, text):
        yield Notice(
            "spaced-letters", "Its letters are typed apart, so its words can't be matched."
        )
    if query.settings.options["meaning"]:
        from copytrail.embedding.languages import unsupported_language

        if code := unsupported_language(query.document.visible_text):
            yield Notice(
                "other-language",
                f"It seems to be in a language ({code}) that matching by meaning does not support, "
                "so translations may be missed.",
            )
    dates = (source.meta.get("date") for source in sources)
    if query.settings.exclusion.before and any(date and not parse_date(date) for date in dates):
        yield Notice("unclear-date", "A source whose date is unclear was kept as undated.")
