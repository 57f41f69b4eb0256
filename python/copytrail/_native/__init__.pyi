from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Literal, Protocol, final

CLOSEST: int
CROWD: int
DIMENSIONS: int
LOCK: str
MANIFEST: str
MAX_TEXT_BYTES: int
NEAREST: int
STRIDE: int
VERSION: str

def set_threads(count: int) -> None: ...
def threads() -> int: ...
def has_words(text: str) -> bool: ...

@final
class WordSet:
    def __new__(cls, runs: Iterable[tuple[int, int]] = ()) -> WordSet: ...
    @staticmethod
    def union(sets: Iterable[WordSet]) -> WordSet: ...
    @staticmethod
    def held_by(sets: Sequence[WordSet], least: int) -> WordSet: ...
    def with_ends_moved(self, by: int) -> WordSet: ...
    def __contains__(self, position: int) -> bool: ...
    @property
    def runs(self) -> list[tuple[int, int]]: ...
    def __len__(self) -> int: ...
    def __and__(self, other: WordSet) -> WordSet: ...
    def __or__(self, other: WordSet) -> WordSet: ...
    def __sub__(self, other: WordSet) -> WordSet: ...

# Alignment. Offsets count characters.

_Span = tuple[int, int, int, int]

_Words = tuple[int, int]
_Alignment = tuple[
    _Span,
    str,
    list[tuple[_Span, _Words, tuple[str, str]]],
    list[_Span],
    list[_Words],
    tuple[int, int, int, int, int, int],
    float,
    bool,
    bytes | None,
]
"""As in `model.alignment`, with whether it is verbatim for its kind."""
Overlap = tuple[list[_Alignment], WordSet, WordSet, bytes, bytes]
"""The alignments, and the last four fields of a `Match`."""

@final
class Common:
    words: tuple[int, int]
    words_after: int
    holders: int

@final
class DisguisedWord:
    kind: Literal["lookalike-letters", "invisible-characters", "full-width-letters"]
    start: int
    end: int

@final
class Pattern:
    """In the syntax of Rust's `regex`."""

    def __new__(cls, source: str) -> Pattern: ...
    def starts(self, text: str) -> list[int]: ...

@final
class Suspect:
    def __new__(
        cls,
        text: str,
        *,
        set_aside: Sequence[tuple[int, int]] = (),
        unsought: Sequence[tuple[int, int]] = (),
    ) -> Suspect:
        """What is set aside matches nothing. What is unsought can, but retrieves no source."""

    @property
    def words(self) -> int: ...
    def words_in(self, spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]: ...
    def spans_of(self, words: Sequence[tuple[int, int]]) -> list[tuple[int, int]]: ...
    def disguises(self) -> list[DisguisedWord]: ...

def word_spans(text: str, words: Sequence[tuple[int, int]]) -> list[tuple[int, int]]: ...
def template_spans(text: str, templates: Sequence[str]) -> list[tuple[int, int]]: ...
def common_runs(authors: Sequence[Sequence[str]], *, least: int) -> list[list[Common]]: ...
def align_texts(suspect: Suspect, sources: Sequence[str]) -> list[Overlap]: ...
def signature(text: str) -> bytes: ...
def shares_of_others(texts: Sequence[tuple[bytes, int]]) -> list[float]: ...
def near_copies(signatures: Sequence[bytes]) -> list[int]: ...

# Reference entries

def entry_end(text: str) -> int: ...
def is_published(text: str) -> bool: ...
def is_mostly_details(text: str) -> bool: ...
def is_bibliographic(text: str) -> bool: ...

# Pages

@final
class Fragment:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    direction: int
    font: str
    is_faint: bool
    boxes: bytes

@final
class PageText:
    fragments: list[Fragment]
    hidden: list[str]
    unmapped_share: float
    has_pictured_text: bool
    pictured_share: float

@final
class PageReader:
    def __new__(cls, address_of: Callable[[str], int | None]) -> PageReader: ...
    def read(
        self, handle: int, *, shown: Sequence[float], pixels: bytes, width: int, stride: int
    ) -> PageText: ...

def looks_like_text(pixels: bytes, *, width: int) -> bool: ...

# Retrieval

@final
class RankedHits:
    def __len__(self) -> int: ...

@final
class ArchiveTotals:
    def __new__(
        cls, *, blocks: int, holding: Sequence[int], cutoffs: RankedHits
    ) -> ArchiveTotals: ...

@final
class KeptBlocks:
    def __new__(cls, set: Snapshot) -> KeptBlocks: ...

@final
class Retrieval:
    sources: list[tuple[Stored, Overlap]]
    blocks: int
    limited: bool
    ranked_hits: RankedHits

def count(suspect: Suspect, snapshots: Sequence[Snapshot]) -> list[int]: ...
def cutoffs(parts: Sequence[RankedHits]) -> RankedHits: ...
def search(
    suspects: Sequence[tuple[Suspect, Sequence[bytes]]],
    snapshots: Sequence[Snapshot],
    *,
    screen: bool,
    in_set: KeptBlocks | None = None,
    is_left_out: Callable[[bytes], bool] | None = None,
    totals: ArchiveTotals | None = None,
    meanwhile: Callable[[], object] | None = None,
) -> list[Retrieval]: ...

# Stores

def create_archive(folder: Path, shards: int) -> None: ...
def shard_folders(folder: Path, *, damaged: bool) -> list[Path]: ...
def restore_shards(folder: Path, shards: int) -> None: ...
def read_journal(folder: Path) -> bytes: ...
def write_journal(folder: Path, content: bytes) -> None: ...
def set_fault_hook(hook: Callable[[str, Path], object] | None) -> None: ...

@final
class Store:
    def __new__(cls, folder: Path | None, *, sketches: bool = False) -> Store: ...
    def has_sketches(self) -> bool: ...
    def is_current(self, snapshot: Snapshot) -> bool: ...
    def needs_migration(self) -> bool: ...
    def snapshot(self) -> Snapshot: ...
    def documents(self) -> list[Stored]: ...
    def faults(self) -> list[str]: ...
    def salvage(self) -> Salvage: ...
    def writer(self) -> Writer: ...
    def rebuilder(self, *, sketches: bool) -> Writer: ...

@final
class Snapshot:
    blocks: int
    analysis: int
    is_erasure_pending: bool
    has_sketches: bool
    def count(self, tag: bytes) -> int: ...
    def find(self, tag: bytes) -> list[Stored]: ...
    def has_deleted(self, tag: bytes) -> bool: ...
    def documents(self) -> list[Stored]: ...

@final
class Stored:
    header: bytes
    def text(self) -> str: ...

@final
class Lost:
    header: bytes
    def fits(self, rank: int) -> bool: ...

@final
class Salvage:
    documents: list[Stored]
    lost: list[Lost]
    more_may_be_lost: bool
    deletes_are_lost: bool

@final
class WriteLock:
    def __new__(cls, folder: Path) -> WriteLock: ...
    def close(self) -> None: ...

@final
class NewDocument:
    def __new__(
        cls, *, text: str, header: bytes, tags: list[bytes], rank: int, sketches: bytes
    ) -> NewDocument: ...

@final
class Writer:
    def add(self, documents: Sequence[NewDocument]) -> None: ...
    def delete(self, document: Stored) -> None: ...
    def erase(self) -> None: ...
    def needs_sketches(self) -> bool: ...
    def is_erasure_pending(self) -> bool: ...
    def commit(self) -> None: ...
    def sync(self) -> None: ...
    def tidy(self) -> None: ...
    def close(self) -> None: ...

# Meaning. Vectors are the bytes of 32-bit floats.

@final
class Unit:
    span: tuple[int, int]
    words: tuple[int, int]
    text: str
    length: int
    letter_share: float

@final
class UnitText:
    def __new__(cls, text: str) -> UnitText: ...
    def __len__(self) -> int: ...
    def unit(self, position: int) -> Unit: ...

@final
class TokenTable:
    def __new__(cls, *, rows: bytes, scales: bytes) -> TokenTable: ...
    def sums(self, units: Sequence[Sequence[int]]) -> bytes: ...
    def sketches(self, texts: Sequence[Sequence[Sequence[int]]]) -> list[bytes]: ...

@final
class Units:
    def __new__(
        cls, *, vectors: bytes, lengths: Sequence[float], positions: Sequence[int]
    ) -> Units: ...

@final
class Link:
    units: tuple[int, int]
    source_units: tuple[int, int]
    cosine: float
    gain: float

def unit_texts(texts: Sequence[str]) -> list[list[str]]: ...
def chain_units(ours: Units, theirs: Units, *, floor: float, needed: float) -> list[list[Link]]: ...
def nearest_windows(
    snapshots: Sequence[Snapshot], windows: bytes, *, passed_over: Sequence[int]
) -> list[list[tuple[int, int, int, float]]]: ...
def ranked(snapshot: Snapshot, ranks: Sequence[int]) -> list[tuple[int, Stored]]: ...

# Measures

class _Preparation(Protocol):
    @property
    def language(self) -> str: ...
    @property
    def stem(self) -> bool: ...
    @property
    def drop_stopwords(self) -> bool: ...

class _Measure(Protocol):
    @property
    def family(self) -> str: ...
    @property
    def parameter(self) -> int: ...

@final
class Language:
    name: str
    code: str
    has_stemmer: bool
    has_stopwords: bool

@final
class Sentence:
    start: int
    end: int
    words: int

@final
class Counts:
    shared: int
    candidate: int
    reference: int

@final
class Family:
    name: str
    least: int | None

def families() -> list[Family]: ...
def languages() -> list[Language]: ...
def spellings(text: str, how: _Preparation) -> list[str]: ...
def vocabulary(texts: Sequence[str], how: _Preparation) -> list[str]: ...
def sentences(text: str) -> list[Sentence]: ...
def score_one(texts: Texts, which: _Measure) -> float: ...
def count_one(texts: Texts, which: _Measure) -> Counts: ...

@final
class Texts:
    def __new__(
        cls, texts: Sequence[str], how: _Preparation, senses: Sequence[tuple[str, list[int]]] | None
    ) -> Texts: ...
    def __len__(self) -> int: ...
    def matrix(self, references: Texts, which: _Measure) -> bytearray: ...
    def at_least(
        self, references: Texts | None, which: _Measure, threshold: float, limit: int
    ) -> list[tuple[int, int, float]]: ...
    def score_pairs(
        self, references: Texts, pairs: Sequence[tuple[int, int]], measures: Sequence[_Measure]
    ) -> list[bytes]: ...
