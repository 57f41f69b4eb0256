"""Bytes to text."""

from copytrail.reading.formats import UnreadableError


def decode(data: bytes) -> str:
    """The text without its byte-order mark, and with its line ends untouched."""
    import chardet

    found = chardet.detect(
        data,
        prefer_superset=True,
        max_bytes=len(data) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
    )
    if found["encoding"] is None:
        kind = (found["mime_type"] or "").replace("application/octet-stream", "")
        raise UnreadableError(f"is not text: it holds {kind or 'binary data or control codes'}")
    try:
        return data.decode(found["encoding"]).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        cause = f"looks like {found['encoding']} but is damaged at byte {error.start}"
        raise UnreadableError(f"{cause}; save it again as UTF-8") from error
