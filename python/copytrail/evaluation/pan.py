"""The files of a PAN text-alignment corpus."""

from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from copytrail.errors import InputError, ReadError
from copytrail.model.report import Span
from copytrail.reading.table import read_text
from copytrail.system.files import file_bytes


@dataclass(frozen=True, slots=True)
class Pair:
    suspect: Path
    source: Path
    kind: str
    """The name of the folder that holds the pair's truth."""
    cases: tuple[Span, ...]

    @property
    def xml_name(self) -> str:
        return f"{self.suspect.stem}-{self.source.stem}.xml"


def read_pairs(corpus: Path) -> list[Pair]:
    """A corpus has `pairs`, `susp/`, `src/`, and an XML file of truth for each pair."""
    listing = corpus / "pairs"
    if not listing.is_file():
        raise InputError(f"{corpus} is not a PAN corpus: it has no file named 'pairs'")
    truth = {file.name: file for file in sorted(corpus.glob("*/*.xml"))}
    pairs = []
    for number, line in enumerate(read_text(listing).splitlines(), 1):
        names = line.split()
        if not names:
            continue
        if len(names) != 2:
            raise InputError(f"{listing}, line {number}: expected two file names")
        pair = Pair(corpus / "susp" / names[0], corpus / "src" / names[1], "", ())
        file = truth.get(pair.xml_name)
        if file is None:
            raise InputError(f"{listing}, line {number}: no subfolder holds {pair.xml_name}")
        cases = read_spans(file, "plagiarism")
        pairs.append(Pair(pair.suspect, pair.source, file.parent.name, cases))
    if not pairs:
        raise InputError(f"{listing} lists no pairs")
    return pairs


def read_spans(file: Path, feature_name: str) -> tuple[Span, ...]:
    """The features whose name ends in `feature_name`. Others are metadata."""
    spans = []
    try:
        for feature in ElementTree.fromstring(file_bytes(file)).iter("feature"):
            if feature.get("name", "").endswith(feature_name):
                start, length, source_start, source_length = (
                    int(feature.attrib[f"{side}_{part}"])
                    for side in ("this", "source")
                    for part in ("offset", "length")
                )
                spans.append(
                    Span(start, start + length, source_start, source_start + source_length)
                )
    except KeyError as error:
        raise ReadError(str(file), f"has a feature without {error}") from error
    except (ElementTree.ParseError, ValueError) as error:
        raise ReadError(str(file), f"is not PAN XML: {error}") from error
    return tuple(dict.fromkeys(spans))
