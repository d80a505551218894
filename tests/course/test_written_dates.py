from datetime import datetime

import pytest

from lemmata.checker.course.written_dates import written_time


@pytest.mark.parametrize(
    "text",
    [
        "Tuesday, 2 November 2027, 5:03 PM",
        "Tuesday, November 2, 2027, 5:03\u202fPM",
        "Dienstag, 2. November 2027, 17:03 Uhr",
        "mardi 2 novembre 2027, 17h03",
        "martes, 2 de noviembre de 2027, 5:03 p. m.",
        "terça-feira, 2 de novembro de 2027 às 17:03",
        "tiistai 2. marraskuuta 2027, 17.03",
        "wtorek, 2 listopada 2027, 17:03",
        "Dydd Mawrth, 2 Tachwedd 2027, 5:03 pm",
        "2027. november 2., kedd, 17:03",
        "Salı, 2 Kasım 2027, 5:03 ÖS",
        "вторник, 2 ноября 2027, 17:03",
        "Τρίτη, 2 Νοεμβρίου 2027, 5:03 μμ",
        "الثلاثاء، 2 نوفمبر 2027، 5:03 م",
        "2027年 11月 2日(火曜日) 17:03",
        "2027年11月02日 星期二 下午5:03",
        "2027年11月2日星期二晚上5:03",
        "星期二, 2 十一月 2027, 17:03",
        "2027년 11월 2일 화요일, 오후 5:03",
        "Thứ Ba, 2 tháng 11 2027, 5:03 CH",
    ],
)
def test_one_time_in_many_languages(text):
    assert written_time(text) == datetime(2027, 11, 2, 17, 3)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("subota, 2. listopada 2027., 17:03", datetime(2027, 10, 2, 17, 3)),
        ("2 März 2027, 12:03 AM", datetime(2027, 3, 2, 0, 3)),
        ("2 März 2027, 12:03 PM", datetime(2027, 3, 2, 12, 3)),
        ("2 listopada 2027, 17:03", None),
        ("2 März 2027, 5:03 nachm.", None),
        ("30 Februar 2027, 17:03", None),
        ("02.03.2027 17:03", None),
        ("2 Brumaire 2027, 17:03", None),
        ("2 มีนาคม 2570, 17:03", None),
        ("Abgabe ist überfällig seit: 9 Tage", None),
    ],
)
def test_a_time_is_certain_or_unknown(text, wanted):
    assert written_time(text) == wanted
