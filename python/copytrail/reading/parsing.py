"""From a file's bytes to its text, by the parser for its kind."""

from collections.abc import Callable
from importlib import import_module

from copytrail.model.notice import NoticeCode
from copytrail.reading.formats import FORMATS, Extracted, UnreadableError
from copytrail.reading.formats.composer import Composer
from copytrail.reading.formats.extensions import KINDS, UNREADABLE_WORK, extension
from copytrail.reading.formats.package import open_package
from copytrail.reading.formats.plain import decode
from copytrail.reading.kinds import kind_of
from copytrail.reading.ocr_options import Ocr


def parse(kind: str, data: bytes, ocr: Ocr, is_alive: Callable[[], None]) -> Extracted:
    """`is_alive` is called now and then during OCR, which may rightly take long."""
    composer = Composer(ocr, is_alive, _parse_embedded, _read_picture)
    _run(kind, data, composer)
    return composer.result()


def _run(kind: str, data: bytes, composer: Composer) -> None:
    module, _, function = FORMATS[kind].parser.rpartition(".")
    parser = getattr(import_module(f"copytrail.reading.formats.{module}"), function)
    try:
        parser(data, composer)
    except (UnreadableError, ImportError, MemoryError):
        raise
    except Exception as error:
        cause = str(error) or type(error).__name__
        raise UnreadableError(f"is a damaged {kind.upper()} file ({cause})") from error


def _read_picture(data: bytes, composer: Composer) -> set[NoticeCode]:
    from copytrail.reading.formats.pictures import read_embedded  # it loads Pillow

    return read_embedded(data, composer)


def _parse_embedded(data: bytes, name: str, composer: Composer) -> None:
    """Settings, data and other files that hold nobody's writing are passed over."""
    if extension(name) not in {"", "zip", *KINDS, *UNREADABLE_WORK}:
        return
    kind = kind_of(name, data)
    if kind == "zip":
        package = open_package(data)
        for member in sorted(name for name in package.namelist() if extension(name)):
            composer.embed(package.read(member), member, "a file in an embedded ZIP")
    elif kind == "image":
        composer.picture(data)
    elif kind == "text":
        composer.write(decode(data) if extension(name) else "")
    else:
        _run(kind, data, composer)
