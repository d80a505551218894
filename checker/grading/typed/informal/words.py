"""The English words that may stand around a typed value, sorted by what they do to it."""

import re

from lemmata.checker.maths.notation.vocabulary import UNITS, by_spelling, word_set

CONCLUSIONS = word_set(
    "so therefore thus hence then gives give giving means meaning implies yields leaves leaving "
    "making makes say try take pick choose like namely finally"
)
"""What follows is the result of what came before."""

ALTERNATIVES = word_set("or also vs versus aka equivalently")
"""What follows is offered as the same answer, or as another."""

COPULAS = word_set("is are was were be equals equal being becomes become")
"""What came before names the value that follows."""

REASONS = word_set("because since as cos cause bc coz cuz")
CIRCUMSTANCES = word_set(
    "at when whenever where with for from by using if after before via given which while "
    "including counting assuming once until through along subject provided"
)
ASIDE_OPENERS = REASONS | CIRCUMSTANCES
"""After a value, these begin an aside."""

APPROXIMATELY = word_set("about approx approximately roughly around")

NEGATIONS = word_set(
    "not never except excluding neither nor unlike cannot isnt cant wont doesnt dont"
)

ARITHMETIC = word_set(
    "plus minus times divided multiplied half halved halve twice double doubled triple tripled "
    "thrice squared cubed root sqrt log ln exp factorial reciprocal inverse negated negate "
    "subtract add hundred thousand million billion dozen tenths hundredths thousandths thirds "
    "quarters halves"
)
"""A value beside one of these is not the value that is meant."""

QUALIFIERS = ARITHMETIC | word_set(
    "more less fewer than over under above below between beyond within exceeds no "
    "negative opposite off extra ish power mod modulo complement upwards onwards "
    "mm cm km m g kg mg ms metres meters centimetres centimeters grams kilograms kilos feet "
    "inches lb lbs pounds degrees"
)
"""A value beside one of these may not be the value that is meant."""

CONCLUDING = word_set("answer ans result final total overall altogether")
"""A value that one of these describes is the answer, and not a step on the way."""

_COMMON = word_set(
    "a an the it its it's itself this that that's these those there there's they they're them i "
    "i'm i'd we you my our your me of in on to into per out up do does did has have had get gets "
    "got gotten will would should must can need needs needed takes took go goes went come comes "
    "came end ends ended just only exactly precisely simply still again both each all every any "
    "some same such nearly rounded rounds value values number think reckon believe guess found "
    "find works work worked use used chose picked let put set one ones two here now ok okay well "
    "and but obviously clearly definitely surely really very option options choice"
)
FILLERS = _COMMON | APPROXIMATELY | CONCLUDING
"""Words that say nothing of which answer is meant."""

_LEAD_INS = word_set(
    "max maximum min minimum best optimal optimum largest smallest biggest least most prob "
    "probability chance length width size distance dist area cost loss mse variance var mean "
    "sum slope gradient grad derivative rate limit bound vector matrix line new next label "
    "labelled labeled threshold multiplier multiple factor solution centre center radius "
    "reaches stays settles stops converges lands hits holds moves simplifies plain example"
)
FAMILIAR = FILLERS | UNITS | ASIDE_OPENERS | _LEAD_INS
"""Words that may lead straight up to a value, besides the question's own."""

SYMBOLS = by_spelling(
    {
        "b": "bias intercept w0",
        "w": "weight weights",
        "θ": "threshold thresh",
        "λ": "multiplier lam l",
        "α": "alphas multipliers a",
        "δ": "d",
        "x": "position pos",
        "y": "label labelled labeled class output out",
        "e": "error err energy",
        "s": "state",
        "height": "tall",
        "weight": "weighs weighing mass",
        "line": "linear straight",
        "parabola": "quadratic quad",
        "gradient": "dw",
        "spacing": "jump stride",
        "input": "h net field",
    }
)
"""The entry of a vector, or column of a table, that a word usually stands for."""

HEDGE = re.compile(
    r"\b(?:maybe|perhaps|possibly|probably|might|unsure|dunno|idk|doubt|wait|actually|sorry|oops"
    r"|i mean|alternatively|depends|depending|unless|otherwise|incorrect|kidding|scratch that"
    r"|(?:could|may)(?: also| well)? be"
    r"|(?:[\d.]+ is|that is|which is|that's|it's) (?:wrong|false)|on second"
    r"|no (?:idea|clue)|(?:not|n't) (?:sure|certain|right|correct|true|it\b|the answer|know))\b",
    re.IGNORECASE,
)
"""Anywhere in an answer, these leave it uncertain what the student stands by."""

_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.casefold().replace("’", "'"))


def is_negation(word: str) -> bool:
    return word in NEGATIONS or word.endswith("n't")


def has_negation(text: str) -> bool:
    return any(map(is_negation, words_in(text)))


def are_alike(word: str, other: str) -> bool:
    """Whether they are the same, or one is short for the other, as `max` is for `maximum`."""
    short, long = sorted((word, other), key=len)
    return long.startswith(short) and (len(short) >= 3 or short == long)
