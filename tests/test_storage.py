"""What reaches the disk, and in which order, when a file is replaced."""

import errno
import os

import pytest

from lemmata.checker.assignment import assignment_file
from lemmata.checker.storage import write_atomically


@pytest.fixture
def events(monkeypatch):
    """Each rename, and the inode of each file or folder that is synced."""
    seen, replace = [], os.replace
    monkeypatch.setattr(os, "fsync", lambda descriptor: seen.append(os.fstat(descriptor).st_ino))
    monkeypatch.setattr(os, "replace", lambda *paths: (replace(*paths), seen.append("rename")))
    return seen


def test_a_durable_file_is_synced_then_renamed_then_its_folders_are_synced(tmp_path, events):
    file = tmp_path / "out/journal/marks.json"
    write_atomically(file, "{}", durable=True)
    content, *folders = (path.stat().st_ino for path in [file, *file.parents[:3]])
    assert events == [content, "rename", *folders]
    events.clear()
    write_atomically(file, "[]", durable=True)
    assert events == [file.stat().st_ino, "rename", folders[0]]


def test_what_can_be_made_again_does_not_wait_for_the_disk(tmp_path, events):
    write_atomically(tmp_path / "page.html", "")
    assert events == ["rename"]


def test_the_secret_seed_outlasts_a_power_cut(tmp_path, events):
    (tmp_path / "a.toml").write_text('title = "T"\nexercises = ["sigmoid"]')
    assignment_file.load(tmp_path / "a.toml").secret_seed()
    seed = (tmp_path / "a.seed").stat()
    assert events[-3:] == [seed.st_ino, "rename", tmp_path.stat().st_ino]
    assert seed.st_mode & 0o777 == 0o600


def fail_on_folders(monkeypatch, number):
    def fsync(descriptor):
        if os.path.isdir(descriptor):
            raise OSError(number, os.strerror(number))

    monkeypatch.setattr(os, "fsync", fsync)


def test_a_drive_that_cannot_sync_a_folder_still_takes_the_file(tmp_path, monkeypatch):
    fail_on_folders(monkeypatch, errno.EINVAL)
    write_atomically(tmp_path / "marks.json", "{}", durable=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["{}"]


def test_a_failing_disk_is_reported(tmp_path, monkeypatch):
    fail_on_folders(monkeypatch, errno.EIO)
    with pytest.raises(OSError, match="Input/output"):
        write_atomically(tmp_path / "marks.json", "{}", durable=True)
