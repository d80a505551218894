import json

import pytest

from lemmata.checker.submissions import answer_key, parse_answers, read
from lemmata.checker.submissions.model import Submission

PARTS = {
    "and-gate": ["weights", "epochs", "needs_bias"],
    "lagrange": ["conditions", "solutions"],
    "line": ["w", "b"],
}
CLEAN = "[and-gate]\nweights = (-0.2, 0.2, 0.1)\nepochs = 11\nneeds_bias = yes\n"
GATE = {"weights": "(-0.2, 0.2, 0.1)", "epochs": "11", "needs-bias": "yes"}
either_way = pytest.mark.parametrize("parts", [PARTS, None], ids=["parts known", "parts unknown"])


def texts(answers):
    return {name: {k: typed.text for k, typed in part.items()} for name, part in answers.items()}


def work(files, parts=None):
    raw = {name: body if isinstance(body, bytes) else body.encode() for name, body in files.items()}
    return read(Submission("s", raw), parts)


def notebook(*cells, **extra):
    rows = [{"cell_type": "code", "source": c.splitlines(True), **extra} for c in cells]
    return json.dumps({"cells": rows, "nbformat": 4}, indent=1)


@either_way
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n\n"),
        ("\n", "\n    "),
        (" = ", ": "),
        (" = ", "\t=\u00a0"),
        ("[and-gate]", "My answers\n[ And Gate ] # first"),
        ("[and-gate]", "[and_gate"),
        ("[and-gate]\n", "[and–gate] "),
        ("needs_bias", "NEEDS BIAS"),
        ("epochs", "  epochs"),
        ("yes", "“yes”"),
        ("yes", "'yes'  # surely"),
        ("11", "\n11"),
        ("epochs", "; count them\n# all\nepochs"),
        ("epochs", "I did this by hand\nepochs"),
        ("epochs", "-----\nepochs"),
        ("yes\n", "yes\nepochs =\nepochs = ?\nweights = (-0.2,0.2,0.1)"),
    ],
)
def test_answers_as_people_type_them(old, new, parts):
    answers = parse_answers(CLEAN.replace(old, new), "a", parts)
    assert texts(answers) == {"and-gate": GATE}
    assert not any(typed.conflict for typed in answers["and-gate"].values())


@pytest.mark.parametrize(
    ("encoding", "value"),
    [(e, "−0.2·σ²") for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")]
    + [("cp1252", "2 × ½"), ("utf-8", "½")],
)
def test_encodings(encoding, value):
    found = work({"answers.ini": f"[line]\r\nw = {value}".encode(encoding)})
    assert texts(found.answers) == {"line": {"w": value}}


@either_way
@pytest.mark.parametrize("indent", ["", "    "])
@pytest.mark.parametrize(
    "value",
    [
        "\n[-0.5, 1, 1]\n[1.5 -1 -1]",
        "\n[x]\n[y]",
        "[1 2\n; 3 4]",
        "s*(1 - s)\n= s - s^2",
        "\n2x = λ\ny = λ\nx + y = 1",
        "x = 1/2\ny = 1/2\nlambda = 1",
        "\nepoch 1: 0 0\nepoch 2: 0 1",
        "10 % 3; 50%",
        "f'(x) + g'(x)",
        "Because the line must\npass through the origin\notherwise",
    ],
)
def test_values_of_several_lines(value, indent, parts):
    typed = value.replace("\n", f"\n{indent}")
    answers = parse_answers(f"[lagrange]\nconditions = {typed}\nsolutions = 1\n{CLEAN}", "a", parts)
    expected = {"conditions": value.strip(), "solutions": "1"}
    assert texts(answers) == {"lagrange": expected, "and-gate": GATE}


@either_way
def test_short_part_names(parts):
    assert texts(parse_answers("[line]\nw =\nb = 3", "a", parts)) == {"line": {"b": "3"}}


@either_way
@pytest.mark.parametrize(
    "line", ["epochs 11", "epoch = 11", "epochs = (11", 'epochs = "11', "epochs"]
)
def test_a_bad_line_costs_only_its_own_part(line, parts):
    gate = texts(parse_answers(CLEAN.replace("epochs = 11", line), "a", parts))["and-gate"]
    assert (gate["weights"], gate["needs-bias"]) == (GATE["weights"], "yes")


def test_known_parts_rescue_a_missing_heading_or_sign():
    text = CLEAN.removeprefix("[and-gate]\n")
    assert texts(parse_answers(CLEAN.replace("epochs =", "epochs"), "a", PARTS)) == {
        "and-gate": GATE
    }
    assert texts(parse_answers(text, "a", PARTS)) == {"and-gate": GATE}
    assert "no [exercise] heading" in work({"answers.ini": text}).notes[0]


def test_a_known_name_needs_no_separator_and_a_misspelt_heading_gets_a_suggestion():
    joined = CLEAN.replace("and-gate", "ANDGate").replace("needs_bias", "NeedsBias")
    assert texts(work({"answers.md": joined}, PARTS).answers) == {"and-gate": GATE}
    misspelt = work({"answers.ini": CLEAN.replace("gate", "gat")}, PARTS)
    assert "Did you mean [and-gate]?" in misspelt.notes[0]
    assert not work({"answers.ini": CLEAN.replace("gate", "gate-any")}, PARTS).notes


def test_code_in_a_text_file_beside_a_script_is_listed():
    files = work({"a.py": "import math", "b.txt": "def f(): return 1", "c.txt": "1 2"}).files
    assert [record.name for record in files if record.unread] == ["b.txt"]


def test_numbered_headings_and_parts():
    text = CLEAN.replace("[", "[1. ").replace("epochs", "b) epochs").replace("needs", "- needs")
    assert texts(parse_answers(text, "a", PARTS)) == {"and-gate": GATE}


def test_different_answers_conflict():
    for files in (
        {"answers.ini": CLEAN + "Epochs = 12"},
        {"answers.ini": CLEAN + "[AND-GATE]\nepochs = 12"},
        {"answers.ini": CLEAN, "a.ipynb": notebook("%%answers\n[and-gate]\nepochs = 12")},
    ):
        gate = work(files).answers["and-gate"]
        assert "line 3" in gate["epochs"].conflict
        assert not gate["weights"].conflict


def test_a_later_cell_wins_unless_it_is_blank():
    cells = [f"%%answers\n{CLEAN}", "%%answers and-gate\nepochs = 12\nweights ="]
    gate = work({"a.ipynb": notebook(*cells)}).answers["and-gate"]
    assert (gate["epochs"].text, gate["epochs"].conflict) == ("12", "")
    assert gate["epochs"].place == "a.ipynb, cell 2, line 2"
    assert gate["weights"].text == GATE["weights"]


@pytest.mark.parametrize(
    "files",
    [
        {name: CLEAN}
        for name in ("Answers.INI", "answers.ini.txt", "answers", "x/hw.txt", "answers.py")
    ]
    + [{"a.ipynb": notebook(magic + CLEAN)} for magic in ("", "%%writefile answers.ini\n")],
)
def test_answers_under_any_plausible_name(files):
    assert texts(work(files).answers) == {"and-gate": GATE}


def test_answer_key():
    assert answer_key("Needs_Bias") == answer_key(" needs  bias") != answer_key("needsbias")


BOOK = notebook("a = 1", "b = 2", metadata={}, outputs=[{"text": '"source": ["c = 3"]'}])


@pytest.mark.parametrize(
    "raw",
    [
        BOOK.encode("utf-8-sig"),
        BOOK.encode("utf-16"),
        BOOK.replace("{}", '{"x": NaN}'),
        BOOK.replace("{}", "{,,"),
        BOOK.replace("{}", '{"source": "web"}'),
        BOOK.replace("{}", "[" * 50_000),
        json.dumps({"worksheets": [{"cells": [{"input": "a = 1"}, {"input": ["b = 2"]}]}]}),
    ],
    ids=range(7),
)
def test_notebooks_as_they_arrive(raw):
    found = work({"a.ipynb": raw})
    assert [cell.text for cell in found.programs["a.ipynb"]] == ["a = 1", "b = 2"]
    assert not found.damaged


def test_a_notebook_cut_short_is_read_and_flagged():
    found = work({"a.ipynb": BOOK[: BOOK.index("b = 2")]})
    assert [cell.text for cell in found.programs["a.ipynb"]] == ["a = 1"]
    assert found.damaged == ["a.ipynb"]


def test_what_cannot_be_read_is_listed_with_the_reason():
    files = {
        "a.ipynb": "<html>",
        "answers.ini": "{\\rtf1 x}",
        "b.py": bytes(99),
        "essay.pdf": "%PDF",
    }
    files["photo.jpg"] = ""
    found = work({**files, "x.csv": "1,2"})
    assert found.damaged == ["a.ipynb", "answers.ini", "b.py"]
    assert [record.name for record in found.files if record.unread] == list(files)
    assert found.data["x.csv"] == b"1,2"
