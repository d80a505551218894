"""A course's boxes, where exercises ask for classes and share definitions."""

from contextlib import closing
from html import unescape

from helpers import write_files
from student.coursework import BACKWARD, CENTRE, FILES, FORWARD, RIGHT
from web.served import Server


def box(reply):
    return unescape(reply.text).partition("<textarea")[2].partition("</textarea>")[0]


def test_each_definition_has_one_box(tmp_path):
    week = FILES["week.toml"] + 'roster = "roster.csv"\nfiles = ["my data.csv"]'
    write_files(
        tmp_path, FILES | {"roster.csv": "id\nann", "week.toml": week, "my data.csv": "1,2"}
    )
    with closing(Server(tmp_path, "--assignment", "week.toml", "--workers", 1)) as server:
        ann = server.user("ann")
        assert "import pandas as pd" in box(ann.get("/exercise/tallest"))
        assert 'href="/files/my%20data.csv"' in ann.get("/exercise/tallest").text
        assert ann.get("/files/my data.csv").text == "1,2"
        assert ann.get("/files/own.py").status_code == 404
        starter = box(ann.get("/exercise/layer"))
        assert "from forward import forward" in starter and "def forward" not in starter
        assert "not saved yet" in ann.save("layer", f"from forward import forward\n{BACKWARD}").text

        assert "also defines <code>Centre" in ann.save("forward", FORWARD + CENTRE).text
        needy = BACKWARD.replace("return", "Centre()\n    return")
        ann.save("forward", FORWARD)
        assert "from centre import Centre" in ann.save("layer", needy).text

        for exercise, kept in [("centre", "class Centre"), ("layer", "def backward")]:
            ann.send_form(f"/exercise/{exercise}", files={"file": ("work.py", RIGHT)})
            page = ann.feedback(exercise)
            assert "Right on all" in page.text and "also defines" not in page.text
            assert kept in box(page) and "def forward" not in box(page)
