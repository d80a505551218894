"""Bytes as people save them, to text."""

from charset_normalizer import CharsetMatch, from_bytes

_ENCODINGS = ["utf_8", "cp1252", "latin_1", "utf_16", "utf_32", "utf_16_le", "utf_16_be"]


def decode(raw: bytes) -> str:
    """Text with plain line ends. Raises ValueError if the bytes are not text."""
    readings = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=1e9, preemptive_behaviour=False)
    text = str(min(readings, key=_rank, default="\0"))
    if _is_binary(text):
        raise ValueError("it is not text")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _rank(reading: CharsetMatch) -> tuple[bool, int]:
    """The library ranks for prose, and would take UTF-8's `−0.2` for Windows-1252's `âˆ’0.2`."""
    order = min(map(_ENCODINGS.index, reading.could_be_from_charset))
    return _is_binary(str(reading)), min(order, _ENCODINGS.index("utf_16"))


def _is_binary(text: str) -> bool:
    return 4 * text.count("\0") > len(text)
