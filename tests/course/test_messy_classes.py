"""A class as untidy as a real one, from each platform's zip to its gradebook.

Each student is listed with what they handed in, and the cell that a person would leave.
"""

import csv
import io

from helpers import notebook
from small_course import RIGHT, WRONG, feedback, grade, rows, set_up, zipped

EXERCISES = ["double.py", "sum.py"]
SUM = """
from lemmata.exercises.kit import Number, Question, TypedExercise

total = Number("total", "What is 2 + 3?", 5)
exercise = TypedExercise(id="the-sum", title="Sum", question=lambda: Question("Add.", [total]))
"""
LATE = 'deadline = "2027-03-01 17:00"\ntimezone = "Europe/Berlin"\nlate_penalty = "10%"\n'
ANSWER, PDF = "[the-sum]\ntotal = 5\n", "%PDF-1.7 …"
BOTH = {"work.py": RIGHT, "answers.ini": ANSWER}
UUID = "0b9d7a52-4c1e-4f0a-9d3b-5e8f0c2a7714"


def filled(folder, platform, work, table, encoding="utf-8", more=""):
    sheet = io.StringIO()
    csv.writer(sheet, delimiter="\t" if platform == "blackboard" else ",").writerows(table)
    files = {"s.zip": zipped(work), "g.csv": sheet.getvalue().encode(encoding), "sum.py": SUM}
    set_up(folder, files, LATE + more, EXERCISES)
    results = grade(folder, "s.zip", gradebook=folder / "g.csv").results
    return results, rows(folder / "out" / f"gradebook-{platform}.csv")


def test_canvas(tmp_path):
    uses_helper = "from helpers import twice\ndef double(x): return twice(x)"
    reads_data = "K = int(open('k.csv').read())\ndef double(x): return K * x"
    students = {  # the files, the cell before, and the cell after
        "Tidy": (BOTH, "", "10"),
        "Wrong": ({"work.py": WRONG, "answers.ini": "[the-sum]\ntotal = 6"}, "7.00", "0"),
        "Half": ({"work.py": RIGHT}, "", "5"),
        "Twice": ({"lab1.py": RIGHT, "lab1-2.py": "print(1)", "answers-3.ini": ANSWER}, "", "10"),
        "Keen": (
            {"w.py": uses_helper, f"helpers-{UUID}.py": "twice = lambda x: 2 * x"}
            | {f"answers-{UUID}.ini": ANSWER},
            "",
            "10",
        ),
        "Data": ({"w-1.py": reads_data, "k-1.csv": "2", "answers.ini": ANSWER}, "", "10"),
        "Zipper": ({"hw (2)-1.zip": zipped({f"hw/{n}": t for n, t in BOTH.items()})}, "", "10"),
        "Paper": ({"scan.pdf": PDF}, "8.50", "8.50"),
        "Photo": ({"work.py": RIGHT, "IMG_0412.jpg": "JFIF"}, "", ""),
        "Rar": ({"hw.rar": "Rar!"}, "3.00", "3.00"),
        "Torn": ({"hw.zip": zipped(BOTH)[:60]}, "", ""),
        "Typist": ({"text.html": "<p>def double(x): return 2 * x</p>"}, "", ""),
        "Linker": ({"link.html": '<a href="https://example.org/hw">hw</a>'}, "", ""),
        "Late": (BOTH, "9.00", "9.00"),
        "Excused": ({}, "EX", "EX"),
        "Elsewhere": ({}, "N/A", "N/A"),
        "Absent": ({}, "", "0"),
    }
    work = {}
    table = [["LastName", "FirstName", "ID", "SIS Login ID", "Section", "Week 1 (77)"]]
    table.append(["    Points Possible", "", "", "", "", "10.00"])
    for id, (name, (files, cell, _)) in enumerate(students.items(), 101):
        table.append([name, "Jo", id, f"j{id}", "ML", cell])
        for n, (file, text) in enumerate(files.items()):
            upload = "" if file.endswith(".html") else f"{id}0{n}_"
            work[f"{name.lower()}jo{'_LATE' * (name == 'Late')}_{id}_{upload}{file}"] = text
    table.append(["Student", "Test", 999, "x", "ML", ""])
    results, book = filled(tmp_path, "canvas", work, table)

    assert list(book[0]) == ["Student", "ID", "SIS Login ID", "Section", "Week 1 (77)"]
    cells = {row["Student"]: row["Week 1 (77)"] for row in book[1:]}
    assert cells == {f"{name}, Jo": after for name, (_, _, after) in students.items()}
    # Canvas takes the first two numbers of a name for a user and one of their uploads.
    pages = feedback(tmp_path)
    numbers = [[piece for piece in name.split("_") if piece.isdigit()][:2] for name in pages]
    assert len(pages) == 12 and all(upload.startswith(user) for user, upload in numbers)
    assert all("Rename this file" in page.partition("\n")[0] for page in pages.values())
    assert "Send them from students/ yourself: 112, 113." in results.notes[-1]


def test_moodle_in_german_and_marked_anonymously(tmp_path):
    sent, none = "Zur Bewertung abgegeben", "Keine Abgabe"
    in_time, late = "Montag, 1. März 2027, 16:59", "Samstag, 6. März 2027, 09:30"
    extended = f"{sent} - Verlängerung bis: Sonntag, 7. März 2027, 17:00"
    students = {  # the files, the status, the time, the cell before, and the cell after
        "Tidy": (BOTH, sent, in_time, "", "10"),
        "Redone": (
            {"w.ipynb": notebook(RIGHT, f"%%answers\n{ANSWER}")},
            sent,
            in_time,
            "2,50",
            "10",
        ),
        "Late": (BOTH, f"{sent} - 4 Tage 16 Stunden zu spät", late, "", "5"),
        "Half": ({"w.py": RIGHT}, sent, late, "", "2,5"),
        "Extended": (BOTH, extended, late, "", "10"),
        "Unclear": (BOTH, sent, "03/06/2027 09:30", "", ""),
        "Since": (BOTH, none, "-", "", ""),
        "Paper": ({"Lösung.docx": "PK"}, sent, in_time, "8,50", "8,50"),
        "Typist": ({"onlinetext.html": "<p>total = 5</p>"}, sent, in_time, "", ""),
        "Lost": ({}, sent, in_time, "", ""),
        "Timeless": ({}, sent, "-", "", ""),
        "Absent": ({}, f"{none} - Abgabe ist überfällig seit: 9 Tage", "-", "", "0"),
    }
    comment = "x = 3; -1 for style\n+1 for the plot "
    work = {}
    table = [["ID", "Vollständiger Name", "Status", "Bewertung", "Bestwertung"]]
    table[0] += [
        "Zuletzt geändert (Abgabe)",
        "Zuletzt geändert (Bewertung)",
        "Feedback als Kommentar",
    ]
    for id, (name, (files, status, time, cell, _)) in enumerate(students.items(), 11):
        graded = late if cell else "-"
        table.append(
            [f"Teilnehmer/in{id}", f"Jo {name}", status, cell, "10,00", time, graded, comment]
        )
        for file, text in files.items():
            plugin = "onlinetext" if file.endswith(".html") else "file"
            work[f"Teilnehmerin_{id}_assignsubmission_{plugin}/{file}"] = text
    results, book = filled(tmp_path, "moodle", work, table)

    cells = {row["Vollständiger Name"][3:]: row["Bewertung"] for row in book}
    assert cells == {name: student[-1] for name, student in students.items()}
    assert {row["Feedback als Kommentar"] for row in book} == {comment}
    assert book[1]["Zuletzt geändert (Bewertung)"] == "2027-03-06 09:30"
    assert "Allow updating records" in results.notes[-1]
    asked = {(row["id"], row["exercise"]) for row in rows(tmp_path / "out" / "marking.csv")}
    assert {("16", "days late"), ("17", "days late"), ("20", "total")} <= asked


def test_blackboard(tmp_path):
    early, in_time, late = "03-01-09-00-00", "03-01-16-58-00", "03-01-17-03-00"
    code, answers, waiting = {"work.py": RIGHT}, {"answers.ini": ANSWER}, "Needs Grading"
    students = {  # the attempts, the cell before, and the cell after
        "tidy": ({in_time: BOTH}, waiting, "10"),
        "plots": ({in_time: BOTH, late: {"plots.pdf": PDF}}, waiting, "10"),
        "forgot": ({early: code, in_time: answers}, waiting, "10"),
        "fixed": ({early: {"work.py": WRONG} | answers, in_time: {"final.py": RIGHT}}, "", "10"),
        "again": ({in_time: BOTH, late: BOTH}, waiting, "10"),
        "all_late": ({early: {"work.py": WRONG}, late: BOTH}, waiting, "9"),
        "part_late": ({in_time: code, late: answers}, waiting, waiting),
        "extended": ({in_time: code, late: answers}, waiting, "10"),
        "paper": ({in_time: {"scan.pdf": PDF}}, "8.50", "8.50"),
        "typist": ({in_time: {}}, "", ""),
        "lost": ({}, waiting, waiting),
        "lost_too": ({}, "Needs Marking", "Needs Marking"),
        "draft": ({}, "In Progress", "0"),
        "absent": ({}, "", "0"),
    }
    heading = "Week 1 [Total Pts: 10 Score] |6"
    work, table = {}, [["Last Name", "First Name", "Username", heading]]
    for user, (attempts, cell, _) in students.items():
        table.append([user.title(), "Jo", user, cell])
        for time, files in attempts.items():
            stem = f"Week 1_{user}_attempt_2027-{time}"
            typed = "There is no student submission text data for this assignment."
            work[f"{stem}.txt"] = f"Name: Jo ({user})\n\nSubmission Field:\n{typed if files else 5}"
            work |= {f"{stem}_{file}": text for file, text in files.items()}
    extension = 'extensions = { extended = "1 day" }'
    results, book = filled(tmp_path, "blackboard", work, table, "utf-16", extension)

    cells = {row["Username"]: row[heading] for row in book}
    assert cells == {user: after for user, (_, _, after) in students.items()}
    asked = {(row["id"], row["exercise"]) for row in rows(tmp_path / "out" / "marking.csv")}
    assert {("part_late", "days late"), ("lost", "total"), ("lost_too", "total")} <= asked
    (divided,) = (student for student in results.students if student.id == "part_late")
    assert "at 16:58, and some on 2027-03-01 at 17:03" in divided.notes[-1]


def test_an_anonymous_download_is_matched_to_a_roster_through_the_worksheet(tmp_path):
    table = [["Identifier", "Full name", "Email address", "Grade", "Maximum Grade"]]
    table += ([f"Participant {n}", "Ann Lee", f"{n}@uni.example", "", "10"] for n in (1, 2))
    (tmp_path / "r.csv").write_text("id,email\ns1,1@uni.example\ns2,2@uni.example")
    work = {f"Participant_2_assignsubmission_file_{name}": text for name, text in BOTH.items()}
    results, book = filled(tmp_path, "moodle", work, table, more='roster = "r.csv"')
    assert [(s.id, s.score, s.absent) for s in results.students] == [
        ("2", 2, False),
        ("s1", 0, True),
    ]
    assert [row["Grade"] for row in book] == ["0", ""]  # this worksheet has no times
