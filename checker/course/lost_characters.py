"""Gives back the characters that a spreadsheet drops when it saves a sheet as Windows-1252."""

import codecs
import re
from difflib import SequenceMatcher

LONGEST_ALIGNED = 5000  # characters: aligning two texts takes quadratic time


def is_unicode(raw: bytes) -> bool:
    """Whether a file was certainly saved in an encoding that has every character."""
    if raw.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return True
    return not raw.isascii() and raw.decode(errors="ignore").encode() == raw


def narrowed(text: str) -> str:
    """Returns the text with "?" for each character that Windows-1252 lacks."""
    return text.encode("cp1252", "replace").decode("cp1252")


def may_have_become(original: str, saved: str) -> bool:
    """Whether saving alone could have turned `original` into `saved`.

    >>> [may_have_become("σ′(z) ≥ 0", each) for each in ("??(z) ? 0", "s'(z) = 0", "??(z) ? 1")]
    [True, True, False]
    """
    if original.isascii():
        return original == saved
    return bool(re.fullmatch("".join(map(_saved_as, original)), saved))


def _saved_as(character: str) -> str:
    """Returns a pattern for what Windows may save in its place: a look-alike, or a “?”."""
    if character.encode("cp1252", "ignore"):
        return re.escape(character)
    if character > "\uffff":
        return rf"(?:{character}|\?\??)"
    return "." if character < "\u0400" or "\u2000" <= character < "\u2800" else f"[{character}?]"


def restored(saved: str, original: str) -> str:
    """Puts the characters of `original` back into `saved`, wherever the marker changed nothing.

    >>> restored("Good, but ??(z) = 0 always.", "Yet σ′(z) ≥ 0.")
    'Good, but σ′(z) ≥ 0 always.'
    """
    if may_have_become(original, saved):
        return original
    if narrowed(original) == original or max(len(saved), len(original)) > LONGEST_ALIGNED:
        return saved
    blocks = SequenceMatcher(None, narrowed(original), saved, autojunk=False).get_opcodes()
    pairs = ((original[a:b], saved[c:d]) for _, a, b, c, d in blocks)
    return "".join(old if may_have_become(old, new) else new for old, new in pairs)


def shows_a_loss(text: str) -> bool:
    """Whether a question mark stands where no question ends.

    >>> shows_a_loss("Use ?(z)"), shows_a_loss("z ? 0"), shows_a_loss("Why?? (See z?)")
    (True, True, False)
    """
    return bool(re.search(r"(?:^|[\s(])\?|\?[\w(]", text))
