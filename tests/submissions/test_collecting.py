import io
import os
import pickle
import tarfile
import zipfile

import pytest
from helpers import write_files

from lemmata.checker.submissions import collect, collect_one, kinds, read


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, body in files.items():
            archive.writestr(name, body)
    return buffer.getvalue()


def write_zip(folder, files):
    return write_files(folder, {"download.zip": zipped(files)}) / "download.zip"


def loaded(collection):
    return {h.id: pickle.loads(pickle.dumps(h)).load() for h in collection.handins}


def names(collection):
    return {id: list(submission.files) for id, submission in loaded(collection).items()}


@pytest.fixture(params=["folder", "zip", "zip of a folder"])
def download(request, tmp_path):
    def make(files):
        if request.param == "folder":
            return collect(write_files(tmp_path, files))
        wrapper = "week 1/" if request.param == "zip of a folder" else ""
        ignored = {"__MACOSX/._s01": "x"}
        return collect(write_zip(tmp_path, {wrapper + k: v for k, v in files.items()} | ignored))

    return make


def test_a_folder_or_a_file_per_student(download):
    found = download(
        {
            "s01/src/work.py": "1",
            "s01/.ipynb_checkpoints/work-checkpoint.py": "0",
            "ann.lee.py": "2",
            "ann.lee_answers.ini": "3",
            "zoë.zip": zipped({"hw/work.py": "4", "__MACOSX/hw/._work.py": "0"}),
            "marks.xlsx": "",
            ".DS_Store": "",
        }
    )
    assert found.platform == "plain"
    assert names(found) == {
        "ann.lee": ["ann.lee.py", "ann.lee_answers.ini"],
        "s01": ["src/work.py"],
        "zoë": ["zoë.zip/hw/work.py"],
    }
    assert [note.split()[0] for note in found.notes] == ["marks.xlsx"]


def test_canvas(download):
    found = download(
        {
            "leeann_101_9001_work.py": "def f(): return 0",
            "leeann_101_9007_work-1.py": "def f(): return 1",
            "leeann_102_9002_hw_1_2_part-1.py": "def f(): return 1",
            "leeann_102_9003_hw_1_2_part-2.py": "def g(): return 1",
            "de_la_peña_LATE_103_9004_answers.ini": "",
            "LATE_anon_104_9005_a.py": "",
            "wu_105_text.html": "",
        }
    )
    students = loaded(found)
    assert found.platform == "canvas"
    assert names(found) == {
        "101": ["work-1.py", "work.py"],
        "102": ["hw_1_2_part-1.py", "hw_1_2_part-2.py"],
        "103": ["answers.ini"],
        "104": ["a.py"],
        "105": ["text.html"],
    }
    assert [id for id, submission in students.items() if submission.late] == ["103", "104"]
    assert found.handins[2].prefix == "de_la_peña_LATE_103_9004_"


@pytest.mark.parametrize("middle", [("7_10", "7_10"), ("2026_1001", "2026_1002")])
def test_names_that_only_resemble_canvas(download, middle):
    files = [f"hw_{middle[0]}_ann.py", f"hw_{middle[1]}_bob.py"]
    assert list(names(download(dict.fromkeys(files, "")))) == [name[:-3] for name in files]


def test_canvas_gives_back_the_name_by_which_the_code_opens_a_renamed_file(download):
    code = "open('data.csv'); open('fold-1.csv'); exec(open('h.py').read())"
    uploads = ["w-2.py", "data-1.csv", "fold-1.csv", "h-0b9d7a52-4c1e-4f0a-9d3b-123456789012.py"]
    files = {f"a_101_{n}_{name}": code * (n == 1) for n, name in enumerate(uploads, 1)}
    assert names(download(files)) == {"101": ["data.csv", "fold-1.csv", "h.py", "w-2.py"]}


def test_a_number_in_a_canvas_groups_name_is_no_user_id(download):
    found = download({"group_1_101_9001_a.py": "", "lab_team_2_LATE_102_9002_3_b.py": ""})
    assert names(found) == {"101": ["a.py"], "102": ["3_b.py"]}


def test_a_file_unzipped_or_converted_in_place_leaves_a_canvas_download_one(download):
    found = download(
        dict.fromkeys(["ann_101_9001_a.ipynb", "ann_101_9001_a.py", "bo_102_9002_a\nb.py"], "")
    )
    assert names(found) == {"101": ["a.ipynb", "a.py"], "102": ["a\nb.py"]}


def test_a_name_that_imitates_another_students_stays_its_owners(download):
    ann = "Ann_11_assignsubmission_file_"
    files = [f"{ann}a.py", f"Eve_12_assignsubmission_file_{ann}b.py"]
    files += [f"{ann}_13_assignsubmission_file_/c.py", ".Dot_14_assignsubmission_file_/d.py"]
    assert names(download(dict.fromkeys(files, ""))) == {
        "11": ["a.py"],
        "12": [f"{ann}b.py"],
        "13": ["c.py"],
        "14": ["d.py"],
    }


def test_work_that_looks_like_a_tools_file_is_read_or_listed(download):
    files = ["a_101_1_week-checkpoint.py", "b_102_2_w.py", "b_102_3_w-checkpoint.py"]
    found = download(dict.fromkeys([*files, "c_103_4_w.pyc", "._c_103_4_w.py"], ""))
    assert names(found) == {"101": ["week-checkpoint.py"], "102": ["w.py"], "103": []}
    assert [record.name for record in loaded(found)["103"].unread] == ["w.pyc"]


def test_no_student_of_a_plain_class_vanishes_or_is_left_unexplained(download):
    found = download(
        {
            **dict.fromkeys(["s1/results.json", "s1/grades.csv", "s1/w.py", "s2/venv/w.py"], ""),
            "s3/.DS_Store": "",
            "s4.txt": "def f(): return 1",
            "s5.py": "",
            "s5-checkpoint.py": "",
            "notes.txt": "Mark by Friday.",
        }
    )
    unread = {id: [record.name for record in s.unread] for id, s in loaded(found).items()}
    assert unread == {"s1": [], "s2": ["venv"], "s3": ["s3"], "s4": [], "s5": []}
    assert list(found.unassigned) == ["notes.txt"]


def test_an_earlier_runs_reports_are_no_student(tmp_path):
    files = ["s1.py", "old/results.json", "old/grades.csv", "old/feedback.zip"]
    found = collect(write_files(tmp_path, dict.fromkeys(files, "")))
    assert (list(names(found)), list(found.unassigned)) == (["s1"], ["old"])


def test_a_path_out_of_the_classs_folder_is_no_student(tmp_path):
    found = collect(write_zip(tmp_path, {"class/s1/a.py": "", "class/../a.py": ""}))
    assert (list(names(found)), list(found.unassigned)) == (["s1"], ["class/../a.py"])


def test_moodle(download):
    found = download(
        {
            "Ann Lee_11_assignsubmission_file_/work.py": "",
            "Ann Lee_11_assignsubmission_onlinetext_/onlinetext.html": "<p>w = 2</p>",
            "Ann Lee_12_assignsubmission_onlinetext/onlinetext.html": "<html><p><br></p></html>",
            "Ann Lee_12_assignsubmission_file/work.py": "",
            "Zoë O'Neil_13_assignsubmission_file_my_work.py": "",
        }
    )
    assert found.platform == "moodle"
    assert names(found) == {
        "11": ["onlinetext.html", "work.py"],
        "12": ["work.py"],
        "13": ["my_work.py"],
    }
    assert [(h.name, h.prefix, h.in_folder) for h in found.handins[::2]] == [
        ("Ann Lee", "Ann Lee_11_assignsubmission_file_", True),
        ("Zoë O'Neil", "Zoë O'Neil_13_assignsubmission_file_", False),
    ]


def test_blackboard(download):
    found = download(
        {
            "Week_1 HW_s_01_attempt_2026-03-01-09-00-00.txt": "Name: Ann Lee (s_01)\r\nAssignment",
            "Week_1 HW_s_01_attempt_2026-03-01-09-00-00_old.py": "",
            "Week_1 HW_s_01_attempt_2026-03-02-10-30-00_new.py": "",
            "Week_1 HW_s_02_attempt_2026-03-01-09-00-00_work.py": "",
        }
    )
    ann = loaded(found)["s_01"]
    assert found.platform == "blackboard"
    assert names(found) == {"s_01": ["new.py"], "s_02": ["work.py"]}
    assert (ann.name, ann.submitted_at, ann.damaged) == ("Ann Lee", "2026-03-02T10:30:00", [])
    assert "later attempt" in ann.unread[0].unread


@pytest.mark.parametrize("save", [write_files, write_zip])
def test_a_class_of_one(tmp_path, save):
    found = collect(save(tmp_path, {"s01/a.py": "import b", "s01/b.py": ""}))
    assert names(found) == {"s01": ["a.py", "b.py"]}


def test_bad_archives_cost_one_student_each(tmp_path):
    link = zipfile.ZipInfo("link/work.py")
    link.external_attr = 0o120777 << 16
    nested = zipped({"work.py": ""})
    for _ in range(kinds.MAX_NESTING):
        nested = zipped({"inner.zip": nested})
    files = {
        "good/work.py": "1",
        "escape/../good/work.py": "2",
        "../outside.py": "3",
        link: "../good/work.py",
        "slip.zip": zipped({"../work.py": "4"}),
        "bomb.zip": zipped({"work.py": bytes(3 * kinds.MB)}),
        "torn.zip": zipped({"work.py": "5"})[:40],
        "deep.zip": nested,
    }
    found = collect(write_zip(tmp_path, files))
    students = loaded(found)
    assert students.pop("good").files == {"work.py": b"1"}
    reasons = {"bomb": "larger", "deep": "within", "escape": "leads out", "link": "link"}
    for id, word in (reasons | {"slip": "leads out", "torn": "not be read"}).items():
        assert not students[id].files and read(students[id]).damaged
        assert word in students[id].unread[0].unread
    assert "outside.py" in found.notes[0]


def test_links_and_pipes_on_disk_are_refused(tmp_path):
    write_files(tmp_path, {"a/work.py": "1", "b/notes.md": ""})
    (tmp_path / "b/work.py").symlink_to(tmp_path / "a/work.py")
    (tmp_path / "c").symlink_to(tmp_path / "a")
    os.mkfifo(tmp_path / "b/pipe.py")
    students = loaded(collect(tmp_path))
    assert sorted(students["b"].damaged) == ["pipe.py", "work.py"]
    assert not students["c"].files and students["c"].damaged


def test_a_tarball(tmp_path):
    write_files(tmp_path, {"hw/work.py": "1", "class/s02.py": ""})
    with tarfile.open(tmp_path / "class/s01.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "hw", "hw")
    assert loaded(collect(tmp_path / "class"))["s01"].files == {"s01.tar.gz/hw/work.py": b"1"}


@pytest.mark.parametrize(
    ("name", "message"),
    [("no", "does not exist"), ("x/a.md", "not a folder"), ("x", "no submissions")],
)
def test_what_cannot_be_collected(tmp_path, name, message):
    with pytest.raises(ValueError, match=message):
        collect(write_files(tmp_path, {"x/a.md": "hello"}) / name)


def test_ones_own_folder(tmp_path):
    junk = [".git/x.py", ".venv/x.py", "env/pyvenv.cfg", "env/x.py", "__pycache__/x.pyc"]
    write_files(tmp_path, dict.fromkeys([*junk, "work.py", "big.csv"], ""))
    write_files(tmp_path, {"backup.zip": zipped({"work.py": "old"})})
    os.truncate(tmp_path / "big.csv", 2000 * kinds.MB)
    own = collect_one(tmp_path)
    assert (list(own.files), own.damaged) == (["work.py"], [])
    assert [record.name for record in own.unread] == ["big.csv"]


def test_a_lone_file_brings_what_it_names(tmp_path):
    files = {"work.py": "import os, h", "h.py": "open('t.csv')", "t.csv": "", "other.py": ""}
    assert list(collect_one(write_files(tmp_path, files) / "work.py").files) == [
        "h.py",
        "t.csv",
        "work.py",
    ]
