"""Bytes as people save them, to text."""

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(raw: bytes) -> str:
    """Text with plain line ends. Raises ValueError if the bytes are not text."""
    best = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=100).best()
    if best is None:
        raise ValueError("it is not text")
    return str(best).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
