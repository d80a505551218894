"""Reads a date and time as a website writes it, in the language of its user."""

import re
import unicodedata
from datetime import datetime
from pathlib import Path

_MONTH_FILE = Path(__file__).with_name("months.txt").read_text("utf-8").partition("\n")[2]
_MONTHS = [set(each.split()) for each in unicodedata.normalize("NFKC", _MONTH_FILE).split("\n\n")]
_CLOCK = re.compile(r"(?<![\d.])(\d\d?)(?:[:.h]|[時时시] ?)(\d\d)(?::\d\d)?(?!\d|\.\d)")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_NUMBERED_MONTH = re.compile(r"(\d\d?) ?[月월]|tháng (\d\d?)(?!\d)")
_WORD = re.compile(r"[^\s\d.,:;()'’-]+")
_MORNING = {"am", "上午", "凌晨", "清晨", "早上", "午前", "오전", "öö", "πμ", "ص", "sa", "fm"}
_AFTERNOON = {"pm", "下午", "中午", "晚上", "午後", "오후", "ös", "μμ", "م", "ch", "em"}
_OCLOCK = {"uhr", "uur", "h", "hs", "hrs", "hod", "horas", "分", "분", "น"}
# Listopad is October in Croatia, and November in Poland and Czechia.
_CROATIAN_DAYS = {"ponedjeljak", "utorak", "srijeda", "četvrtak", "petak", "subota", "nedjelja"}
_POLISH_DAYS = {"poniedziałek", "wtorek", "środa", "czwartek", "piątek", "sobota", "niedziela"}
_CZECH_DAYS = {"pondělí", "úterý", "středa", "čtvrtek", "pátek", "sobota", "neděle"}


def written_time(text: str) -> datetime | None:
    """Returns the time without a zone, or None unless its year, month, day and hour are certain.

    >>> print(written_time("Samstag, 6. März 2027, 17:03"), written_time("6/3/2027 17:03"))
    2027-03-06 17:03:00 None
    """
    text = " ".join(unicodedata.normalize("NFKC", text[:200]).lower().split())
    text = re.sub("[\u200e\u200f]", "", text)
    text = re.sub(r"\b([ap]|[πμ])\. ?([mμ])\b", r"\1\2", text)
    text = re.sub("[上中下]午|午[前後]|[凌清]晨|[早晚]上", r" \g<0>", text)
    clock, year = _CLOCK.search(text), _YEAR.search(text)
    if not (clock and year):
        return None
    before, after = text[: clock.start()].replace(year[0], " ", 1), text[clock.end() :]
    numbered = _NUMBERED_MONTH.search(before)
    month = int(numbered[1] or numbered[2]) if numbered else _named_month(before)
    days = re.findall(r"\d+", _NUMBERED_MONTH.sub(" ", before))
    hour = _hour(clock[1], _WORD.findall(before)[-1:], _WORD.findall(after))
    if not month or hour is None or len(days) != 1:
        return None
    try:
        return datetime(int(year[0]), month, int(days[0]), hour, int(clock[2]))
    except ValueError:
        return None


def _named_month(date: str) -> int | None:
    words = set(_WORD.findall(date))
    after_day = _WORD.findall(re.sub(r"^\D*", "", date))  # a weekday may be spelt like a month
    found = _months_among(set(after_day)) or _months_among(words)
    if found == {10, 11} and words & _CROATIAN_DAYS:
        return 10
    if found == {10, 11} and words & (_POLISH_DAYS | _CZECH_DAYS):
        return 11
    return found.pop() if len(found) == 1 else None


def _months_among(words: set[str]) -> set[int]:
    return {number for number, names in enumerate(_MONTHS, 1) if names & words}


def _hour(digits: str, before: list[str], after: list[str]) -> int | None:
    """Returns the hour out of 24, or None if an unknown word follows: it may mean “p.m.”."""
    hour, words = int(digits), {*before, *after}
    if not {*after} <= _MORNING | _AFTERNOON | _OCLOCK:
        return None
    if hour > 12 or words.isdisjoint(_MORNING | _AFTERNOON):
        return hour
    return hour % 12 if words & _MORNING else hour % 12 + 12
