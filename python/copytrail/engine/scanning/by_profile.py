"""With a profile, the pairs within a set are exactly those at or above its threshold."""

from collections.abc import Sequence
from dataclasses import replace

from copytrail.engine.corpus import ChosenDocuments, Evidence, ShardCorpus
from copytrail.engine.query import Query
from copytrail.engine.settings import Settings
from copytrail.errors import ReadError
from copytrail.measures import MOST_PAIRS
from copytrail.measures.profile import Profile
from copytrail.measures.sentences import Sentences
from copytrail.measures.setting import Measure
from copytrail.model.document import Document
from copytrail.store.shards import Shards


class ProfileCorpus:
    """A member's partners from the all-pairs kernel, and what a search of `against` finds."""

    def __init__(
        self, members: Sequence[Document], against: Shards, profile: Profile, settings: Settings
    ) -> None:
        self._members = {member.id: member for member in members}
        self._archive = ShardCorpus(against) if against.all else None
        self._partners = _partners(members, profile, settings)

    def search(self, query: Query) -> Evidence:
        archived = self._archive.search(query) if self._archive else Evidence()
        names = sorted(self._partners.get(query.document.id, ()))
        in_set = ChosenDocuments([self._members[name] for name in names]).search(query)
        return replace(
            archived,
            matches=[*in_set.matches, *archived.matches],
            others=archived.others + len(self._members) - 1,
            is_in_set=True,
            identical=None,
        )

    def search_many(self, queries: Sequence[Query]) -> list[Evidence | ReadError]:
        def attempt(query: Query) -> Evidence | ReadError:
            try:
                return self.search(query)
            except ReadError as error:
                return error

        return list(map(attempt, queries))


def _partners(
    members: Sequence[Document], profile: Profile, settings: Settings
) -> dict[str, set[str]]:
    owners, units = [], []
    for member in members:
        if profile.unit == "sentences":
            own = Sentences.of(member.visible_text, settings.options["min_sentence_words"]).texts
        else:
            own = [settings.without_templates(member.visible_text)]
        owners += [member.id] * len(own)
        units += own
    partners: dict[str, set[str]] = {member.id: set() for member in members}
    prepared, measure = profile.preparation.prepare(units), Measure.named(profile.measure)
    for i, j, _ in prepared.at_least(None, measure, profile.threshold, MOST_PAIRS):
        if owners[i] != owners[j]:
            partners[owners[i]].add(owners[j])
            partners[owners[j]].add(owners[i])
    return partners
