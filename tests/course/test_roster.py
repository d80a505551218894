"""Rosters as people save them, and whose submission is whose."""

import pytest

from lemmata.checker.course.matching import Identity, match
from lemmata.checker.course.roster import parse_roster
from lemmata.checker.errors import CannotRun

CLEAN = "id,name,email\n007,Zoë Ng,zoe@uni.example\ns02,Ann Lee,ann@uni.example\n"


@pytest.mark.parametrize(
    "raw",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        f"sep=,\nClass list, spring\n\n{CLEAN},,\nTotal: 2\n".encode(),
        CLEAN.replace("id,name,email", " Student ID , Full Name,E-mail address").encode(),
        CLEAN.replace("007", '="007"').encode(),
        CLEAN.replace("Zoë", "Zoe\u0308").encode(),
        (CLEAN + CLEAN).encode(),
        CLEAN.replace("name", "First name,Last name")
        .replace(" Ng", ",Ng")
        .replace(" Lee", ",Lee")
        .encode(),
    ],
)
def test_each_saved_form_gives_the_same_people(raw):
    people = [(p.id, p.name, p.email) for p in parse_roster(raw).people]
    assert people == [("007", "Zoë Ng", "zoe@uni.example"), ("s02", "Ann Lee", "ann@uni.example")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "s02,Bo Fox,", "line 4: The id s02 is also on line 3"),
        (CLEAN + ",Bo Fox,", "line 4: This row has no id"),
        (CLEAN + "2.02701E+11,Bo Fox,", "line 4: A spreadsheet has rounded"),
        (CLEAN + "s03,Fox, Bo,bo@uni.example", "line 4: There are more cells"),
        (CLEAN.replace("Zoë", '"Zoë'), "line 2: a quotation mark"),
        ("s01,Ann\n", "no row of headings"),
        ("Student #,Name\n1,Ann\n1,Bo", "line 3: The id 1 is also on line 2"),
        ("id,name\n", "lists nobody"),
        ("id,ID\n1,2\n", "two different columns"),
        ("PK\x03\x04", "workbook"),
    ],
)
def test_a_doubtful_roster_is_refused_with_the_cause(text, cause):
    with pytest.raises(CannotRun, match=cause):
        parse_roster(text.encode())


GERMAN = """\
ID;Vollständiger Name;E-Mail-Adresse;Gruppe;Bewertung;Geändert (Abgabe);Geändert (Bewertung)
Teilnehmer/in11;Jo Müller;jo@uni.example;Gruppe 1;;Montag, 1. März 2027, 16:59;-
Teilnehmer/in12;Bo Fox;bo@uni.example;Gruppe 1;;-;-"""
FRENCH = """\
Identifiant;Nom complet;Statut;Note;Note maximale;Modifié (travail remis);Modifié (note)
Participant 11;Zoë Ng;Remis;;20,00;01/03/2027 16:59;02/03/2027 09:00
Participant 12;Bo Fox;Remis;;20,00;01/03/2027 12:00;02/03/2027 09:05"""


@pytest.mark.parametrize("worksheet", [GERMAN, FRENCH], ids=["de", "fr"])
@pytest.mark.parametrize("first", range(1, 7))
def test_a_translated_worksheet_with_reordered_columns_is_refused(worksheet, first):
    assert parse_roster(worksheet.encode()).platform == "moodle"
    table = [line.split(";") for line in worksheet.splitlines()]
    moved = "\n".join(";".join(row[first:] + row[:first]) for row in table)
    for text in (moved, f"{moved}\nTotal;2"):
        with pytest.raises(CannotRun, match="grading worksheet with its columns reordered"):
            parse_roster(text.encode())


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Quiz (1),Quiz (2)", "7,-"),
        ("Name (first),Name (last)", "Ann,Lee"),
        ("Enrolled (date),Last seen (UTC)", "2027-01-04,2027-03-01 16:59"),
    ],
)
def test_a_plain_roster_is_not_taken_for_a_reordered_worksheet(headings, cells):
    lines = [f"Ann,stu{n},a{n}@uni.example,Team {n},{cells}" for n in (1, 2)]
    roster = parse_roster("\n".join([f"name,id,email,team,{headings}", *lines]).encode())
    assert (roster.platform, [person.id for person in roster.people]) == ("plain", ["stu1", "stu2"])


def matched(roster, *everyone):
    matching = match(parse_roster(roster.encode()), everyone, {who.id for who in everyone})
    return {student: person.id for student, person in matching.people.items()}, matching


@pytest.mark.parametrize(
    "who",
    [
        Identity("7"),
        Identity("ZOE@uni.example"),
        Identity("zoe"),
        Identity("Ng_Zoe"),
        Identity("5531", "ngzoë", "canvas"),
        Identity("12", "Zoë Ng", "moodle"),
    ],
)
def test_a_submission_finds_its_one_owner(who):
    people, matching = matched(CLEAN, who)
    assert people == {who.id: "007"}
    assert [person.id for person in matching.absent] == ["s02"]


def test_a_shared_name_matches_nobody():
    people, matching = matched(CLEAN + "s03,Ann Lee,\n", Identity("1", "Ann Lee", "moodle"))
    assert people == {}
    assert {"s02", "s03"} <= matching.doubts.keys()
    assert "lines 3 and 4" in matching.notes[0]


def test_two_submissions_that_fit_one_person_match_nobody():
    people, matching = matched(CLEAN, Identity("s02"), Identity("S02"), Identity("007"))
    assert people == {"007": "007"}
    assert "s02 and S02 all fit line 3" in matching.notes[0]


@pytest.mark.parametrize("platform", ["canvas", "moodle"])
def test_a_platforms_number_is_not_taken_for_someone_elses_id(platform):
    people, _ = matched(CLEAN, Identity("7", "Ann Lee", platform))
    assert people == {"7": "s02"}


def test_a_mistyped_id_is_listed_and_its_likely_owner_is_in_doubt():
    people, matching = matched(CLEAN, Identity("007"), Identity("s02-final"))
    assert people == {"007": "007"}
    assert matching.doubts["s02"] == ["s02-final"]
    assert "Is it Ann Lee (s02)?" in matching.notes[0]
