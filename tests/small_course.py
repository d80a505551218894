"""A course with two quick exercises of its own, and the files that its instructor handles."""

import csv
import io
import json
import zipfile

from helpers import write_files

from lemmata.checker.runs.class_run import grade_class

DOUBLE = """
from lemmata.exercises.kit import CodeExercise, seeded

def double(x):
    return 2 * x

exercise = CodeExercise(
    id="double", title="Double", statement="Double x.", solution=double, cases=12,
    inputs=seeded(lambda rng: {"x": int(rng.integers(1, 999))}), examples=[{"x": 2}],
)
"""
WHY = """
from lemmata.exercises.kit import Question, TypedExercise, Written

reason = Written("reason", "Why?", "No line separates them.", rubric=["Says separable"])
exercise = TypedExercise(id="why", title="Why", question=lambda: Question("XOR.", [reason]))
"""
RIGHT = "def double(x):\n    return x + x\n"
WRONG = "def double(x):\n    return -1\n"
ANSWER = "[why]\nreason = It is not separable.\n"


def assignment(more="", exercises=("double.py",)):
    return f'title = "Week 1"\nexercises = {list(exercises)}\n{more}'


def set_up(folder, files, more="", exercises=("double.py",)):
    own = {"double.py": DOUBLE, "why.py": WHY, "a.toml": assignment(more, exercises)}
    return write_files(folder, own | files)


def zipped(files):
    raw = io.BytesIO()
    with zipfile.ZipFile(raw, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return raw.getvalue()


def grade(folder, submissions="class", workers=1, **options):
    return grade_class(folder / submissions, folder / "a.toml", folder / "out", workers, **options)


def totals(folder):
    students = json.loads((folder / "out" / "results.json").read_text())["students"]
    return {student["id"]: student["score"] for student in students}


def feedback(folder):
    with zipfile.ZipFile(folder / "out" / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save_rows(path, table, delimiter=",", encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as file:
        headings = dict.fromkeys(heading for row in table for heading in row)
        writer = csv.DictWriter(file, list(headings), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(table)
