"""Notices when words give a value another role than the one that is asked for.

`the sd is 4` does not say that the variance is 4, and `4 from 8` may be a subtraction.
"""

import re
from collections.abc import Sequence

from lemmata.checker.grading.typed.informal import words
from lemmata.checker.grading.typed.informal.clauses import Clause
from lemmata.exercises.kit import Question
from lemmata.exercises.kit.parts import Part


def _family(*quantities: str) -> list[set[str]]:
    return [set(spellings.split()) for spellings in quantities]


# The quantities of a family are easily taken for one another. Each has several spellings.
_COMMON = [
    _family(
        "max maximum greatest largest biggest highest farthest furthest",
        "min minimum least smallest lowest nearest closest",
        "mean average",
    ),
    _family("best optimal optimum", "worst"),
    _family("epoch pass passes", "update mistake"),
]
# These are also doubted where the question never mentions them.
_SPECIFIC = [
    _family(
        "sd std stdev stddev deviation spread σ",
        "variance var",
        "mean average avg expectation expected",
        *("median", "mode", "bias", "covariance", "correlation", "skewness", "kurtosis"),
    ),
    _family("width wide", "radius", "diameter", "area", "perimeter circumference", "volume"),
    _family("probability prob chance", "odds"),
    _family("prior", "posterior", "likelihood", "evidence"),
    _family("accuracy", "precision", "recall sensitivity", "specificity"),
    _family("slope gradient derivative", "intercept", "curvature"),
    _family("determinant det", "trace", "rank", "norm"),
]
_OPERATIONS = words.ARITHMETIC - {"root"} | {"subtracted", "added", "removed", "shared", "raised"}
_COMPARING = {"higher", "lower", "larger", "smaller", "bigger", "short", "too", "per"}
_FUNCTION_OF = re.compile(
    r"\b(?:square|cube|root|negative|opposite|complement|factor|increase|decrease|drop|rise)(?= of)"
)
# A label that applies a function to one word, such as `sqrt(var)`, `1/var` or `var^2`.
_FUNCTION_LABEL = re.compile(
    r"(?:\\?(?:sqrt|ln|log\d*|exp)|√|1/)[({]?(?P<argument>[a-z]+)(?:\(\w\))?[)}]?"
    r"|\(?(?P<base>[a-z]+)(?:\(\w\))?\)?(?:(?:\^|\*\*)[-({\d./})]+|[²³])"
)
_SQUARED = re.compile(r"squared (distance|length|norm)")
_BETWEEN_NUMBERS = {"from", "by", "after", "before", "through", "until"}


def has_other_role(answer: Clause, later: Sequence[Clause], part: Part, question: Question) -> bool:
    """Whether the words around `answer` make it another quantity, or a part of a calculation."""
    label = [*answer.before, *answer.names, *answer.after]
    if not words.ASIDE_OPENERS & {*answer.context} and len(answer.context) <= 2:
        label += answer.context  # as in `4 (sd)`
    said = _vocabulary(" ".join(label))
    asked = _vocabulary(f"{part.name} {part.prompt}")
    known = asked | _vocabulary(question.statement) | {"mean"}  # many an estimate is a mean
    operations = said & _OPERATIONS | _COMPARING & {*answer.after}
    operations |= {*_FUNCTION_OF.findall(" ".join(answer.before))}
    telling = {*label} - words.FILLERS
    is_other_part = any(telling == {p.name} and len(p.name) > 2 for p in question.parts)
    return (
        (is_other_part and not said & asked - words.FILLERS)
        or bool(operations - known)
        or bool(said & {*_SQUARED.findall(part.prompt)} and not said & {"squared", "square", "sq"})
        or answer.before[-1:] == ["by"]
        or _is_operand(later)
        or any(
            _is_function_of_asked(side, asked) for side in [*answer.names, *answer.members[:-1][:1]]
        )
        or any(_is_contrasted(family, said, asked) for family in _COMMON + _SPECIFIC)
        or any(_is_unheard_of(each, said, known) for family in _SPECIFIC for each in family)
    )


def _vocabulary(text: str) -> set[str]:
    """Its words, and each of them without a final s."""
    return {form for word in words.words_in(text) for form in (word, word.removesuffix("s"))}


def _is_contrasted(family: list[set[str]], said: set[str], asked: set[str]) -> bool:
    """Whether the answer and the prompt name quantities of `family`, but never the same one."""
    theirs = [quantity for quantity in family if quantity & said]
    ours = [quantity for quantity in family if quantity & asked]
    return bool(theirs and ours) and not any(quantity in ours for quantity in theirs)


def _is_unheard_of(quantity: set[str], said: set[str], known: set[str]) -> bool:
    """Whether the answer names a quantity, in a word, that the question never mentions."""
    return any(len(word) > 1 for word in quantity & said) and not quantity & known


def _is_function_of_asked(label: str, asked: set[str]) -> bool:
    """Whether a label is a function of the very quantity asked for, as in `sqrt(var) = 6`."""
    match = _FUNCTION_LABEL.fullmatch(label.casefold().replace(" ", ""))
    if not match or asked & (words.ARITHMETIC | {"square", "logarithm"}):
        return False
    word = match["argument"] or match["base"]
    for family in _SPECIFIC:
        ours = [quantity for quantity in family if quantity & asked]
        if len(ours) == 1 and word in ours[0]:
            return True
    return False


def _is_operand(later: Sequence[Clause]) -> bool:
    """Whether a bare number follows in a way that may be arithmetic: `from 8`, `with 2 added`."""
    if not later or later[0].role != "aside" or later[0].names:
        return False
    aside = later[0]
    if words.REASONS & {*aside.before} or not re.fullmatch(r"-?[\d.]+", " ".join(aside.members)):
        return False
    is_joined = aside.telling_words <= _BETWEEN_NUMBERS and bool(aside.telling_words)
    return is_joined or bool(_OPERATIONS & {*aside.after})
