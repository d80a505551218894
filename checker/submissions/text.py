"""Turns a file's bytes into text, in whichever common encoding it was saved."""

import chardet

# Given every encoding to choose from, a detector misreads short files that hold one `é` or `½`.
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 latin-1".split()  # noqa: SIM905
_DOS_END_OF_FILE = b"\x1a"


def decode(raw: bytes) -> str:
    """Return the text, with plain line ends. Raises ValueError if the bytes are not text."""
    encoding = chardet.detect(
        raw.removesuffix(_DOS_END_OF_FILE),
        max_bytes=len(raw) + 1,
        include_encodings=_ENCODINGS,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise ValueError("it is not text")
    return raw.decode(encoding).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
