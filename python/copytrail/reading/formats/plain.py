"""Bytes to text."""

from copytrail.reading.formats import UnreadableError

# chardet rates a UTF-8 file with one stray byte at about 0.01, and a sound one at 0.1 or more. It
# is also unsure of a few accents among ASCII, but a wrong guess then costs only those.
_LEAST_CONFIDENCE = 0.04
_FEW_BYTES = 30
_ASCII = bytes(range(128))


def decode(data: bytes, is_table: bool = False) -> str:
    """The text without its byte-order mark, and with its line ends untouched.

    A table has too few words to tell old encodings apart, and comes from today's spreadsheets.
    """
    import chardet

    found = chardet.detect(
        data,
        prefer_superset=True,
        max_bytes=len(data) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB if is_table else chardet.EncodingEra.ALL,
    )
    if found["encoding"] is None:
        kind = (found["mime_type"] or "").replace("application/octet-stream", "")
        raise UnreadableError(f"is not text: it holds {kind or 'binary data or control codes'}")
    is_unclear = found["confidence"] < _LEAST_CONFIDENCE and not is_table
    if is_unclear and len(data.translate(None, _ASCII)) > _FEW_BYTES:
        raise UnreadableError("is in a damaged or mixed encoding; save it again as UTF-8")
    try:
        return data.decode(found["encoding"]).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        cause = f"looks like {found['encoding']} but is damaged at byte {error.start}"
        raise UnreadableError(f"{cause}; save it again as UTF-8") from error
