"""Bytes to text. Short files with one unusual character are the ones that detectors misread."""

import gzip
import pickle
import random

import pytest

from lemmata.checker.submissions.text import decode

FILES = [
    "[line]\nw = {}",
    "# coding: utf-8\ndef f(z):\n    return z  # {}\n",
    "# coding: latin-1\nlabel = '{}'\n",
    "id,name\ns01,Ann {}\n",
]
WESTERN = ["1", "½", "2 × 3", "é", "René", "x²", "“yes”", "1–2", "€5", "Šárka", "a\u00a0b"]
OTHER = ["−0.2", "σ²", "√", "李明", "Иван", "🙂"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("file", FILES)
def test_short_files_are_read_exactly(file, encoding):
    for value in WESTERN if encoding == "cp1252" else WESTERN + OTHER:
        text = file.format(value)
        assert decode(text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("first", ["", "# é\n"])
def test_the_end_of_a_long_file_counts_too(first, encoding):
    text = first + "x = 1\n" * 100_000 + "# “½”\n"
    assert decode(text.encode(encoding)) == text


def test_files_that_are_nearly_empty_or_end_as_under_dos():
    assert decode(b"") == decode(b"\xef\xbb\xbf") == decode(b"\xff\xfe") == ""
    assert decode(b"w = \xbd\r\n\x1a") == "w = ½\n\x1a"


@pytest.mark.parametrize(
    "raw",
    [
        bytes(100),
        random.Random(0).randbytes(300),
        gzip.compress(b"x = 1\n", mtime=0),
        pickle.dumps({"weights": [0.5, -1.0]}),
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    ],
    ids=["zeros", "random", "gzip", "pickle", "png"],
)
def test_binary_is_refused(raw):
    with pytest.raises(ValueError, match="not text"):
        decode(raw)
