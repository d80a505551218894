"""A sandbox's read-only copy of the course's files, to which each job's folder links."""

import compileall
import os
import posixpath
import shutil
import sys
import warnings
from collections.abc import Mapping
from pathlib import Path

from lemmata.checker.sandbox import folder
from lemmata.checker.sandbox.course_files import NO_FILES, CourseFiles, digest_of
from lemmata.checker.sandbox.watchdog import SandboxFault

# A folder with more entries is linked whole, which is quicker, but nothing can be saved in it.
MOST_LINKS = 40

Tree = dict[str, "Tree"]  # a folder's entries by name; a file has none


class CourseCopy:
    """One folder for all of a sandbox's interpreters. It is filled when a task first needs it."""

    def __init__(self, parent: Path | None, jail: Path | None, *, protected: bool) -> None:
        """`protected` says that the kernel keeps students' code from changing the copy."""
        self.folder = folder.new_folder(parent)
        # The same folder as students' code must name it.
        self.inside = "/" / self.folder.relative_to(jail) if jail else self.folder
        self._protected = protected
        self._files = NO_FILES
        self._tree: Tree = {}
        self._stamps: list[tuple[int, int]] = []
        if jail:
            self.folder.chmod(0o755)

    def hold(self, files: CourseFiles) -> None:
        """Copies these files, unless it holds them already and unchanged."""
        if files.digest == self._files.digest and (self._protected or self._is_unchanged()):
            return
        self._empty()
        for name in files.names:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(files.folder / name, self.folder / name)
        if files and digest_of(self.folder, files.names) != files.digest:
            raise SandboxFault("the course's files changed after the assignment was read")
        with warnings.catch_warnings(action="ignore"):
            compileall.compile_dir(self.folder, quiet=2)  # or every job would compile them again
        for path in self.folder.rglob("*") if sys.platform != "win32" else ():
            path.chmod(0o755 if path.is_dir() else 0o444)
        self._files = files
        for name in files.names:
            branch = self._tree
            for part in name.split("/"):
                branch = branch.setdefault(part, {})
        self._stamps = self._stamped()

    @property
    def import_path(self) -> list[str]:
        return [str(self.inside / each) for each in self._files.import_folders if self._files]

    def link_into(self, own: Path, script: str) -> None:
        """Puts the files in a job's folder, and in each folder from there down to its script's.

        They replace a student's files of the same paths, and leave the others.
        """
        if not self._files:
            return
        self._link(self._tree, "", own)
        target = Path(os.path.normpath(own / script))  # a student chose this path
        for each in reversed([up for up in target.parents if own in up.parents]):
            if each.is_symlink() or each.is_file():
                break
            each.mkdir(exist_ok=True)
            self._link(self._tree, "", each)

    def _link(self, tree: Mapping[str, Tree], within: str, target: Path) -> None:
        for name, entries in tree.items():
            path, link = posixpath.join(within, name), target / name
            is_folder = link.is_dir() and not link.is_symlink()
            if is_folder and not entries:
                shutil.rmtree(link)
            elif not is_folder:
                link.unlink(missing_ok=True)
            if entries and (is_folder or _size(entries) <= MOST_LINKS or sys.platform == "win32"):
                link.mkdir(exist_ok=True)
                self._link(entries, path, link)
            elif sys.platform == "win32":  # where making a link takes a privilege
                shutil.copyfile(self.folder / path, link)
            else:
                link.symlink_to(self.inside / path)

    def _stamped(self) -> list[tuple[int, int]]:
        paths = {*self._files.names, *map(posixpath.dirname, self._files.names)}
        found = (os.stat(self.folder / path) for path in sorted(paths))
        return [(each.st_mtime_ns, each.st_size) for each in found]

    def _is_unchanged(self) -> bool:
        try:
            return self._stamped() == self._stamps
        except OSError:
            return False

    def _empty(self) -> None:
        self._files, self._tree, self._stamps = NO_FILES, {}, []
        folder.empty(self.folder)

    def close(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _size(tree: Mapping[str, Tree]) -> int:
    """Counts a folder's entries at every depth, stopping once there are too many to link."""
    return len(tree) if len(tree) > MOST_LINKS else len(tree) + sum(map(_size, tree.values()))
