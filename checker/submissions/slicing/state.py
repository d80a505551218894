"""Follows a needed value through the statements that may change it without assigning its name."""

import ast
from collections import deque
from collections.abc import Callable
from functools import cached_property, partial

from lemmata.checker.submissions.slicing import effects
from lemmata.checker.submissions.slicing.imports import Modules
from lemmata.checker.submissions.slicing.names import BUILTINS
from lemmata.checker.submissions.slicing.parsed_file import ParsedFile, Statement

Jobs = deque[Callable[[], None]]  # a queue in place of recursion, since chains can be long


class StateTracker:
    """Watches values in one file, and calls `keep` on statements that reach them indirectly."""

    def __init__(
        self,
        file: ParsedFile,
        modules: Modules,
        graded: set[str],
        jobs: Jobs,
        keep: Callable[[Statement], None],
    ) -> None:
        self.file = file
        self.modules = modules
        self.graded = graded
        self.jobs = jobs
        self.keep = keep
        self.writers: dict[str, bool] = {}  # functions that change needed state; True if rebinding
        self._changed: dict[Statement, set[str]] = {}
        self._mutable: dict[str, bool] = {}
        self._watched: dict[str, int] = {}

    def changers(self, name: str, main_too: bool) -> list[Statement]:
        """List the statements that may change a value in place, and follow functions that may."""
        readers = self.file.readers.get(name, ())
        mutable = self.is_mutable(name)
        found = []
        for reader in readers:
            names = reader.names
            if name in names.rebinds:
                self._note_writers(reader, True, main_too)
            if not (mutable or names.stores) or (reader.main and not main_too):
                continue
            if effects.is_display(self.file, reader):
                continue
            if mutable and not reader.is_definition:
                for alias, source in reader.changes.aliases:
                    if source == name:
                        self.watch(alias, reader.index)
            stored = name in reader.changes.stored
            if stored or (mutable and name in self._changed_by(reader)):
                if name in names.reads_later:
                    self._note_writers(reader, False, main_too)
                if name in names.reads_now and (stored or not self._calls_graded(reader)):
                    found.append(reader)
        return found

    def follow(self, statement: Statement) -> None:
        """Watch the values that a kept statement holds on to, since later changes to them count."""
        shared = statement.names.reads_now | statement.names.binds
        if len(shared) > 1 and (mutable := set(filter(self.is_mutable, shared))):
            for name in mutable & effects.names_held_by(self.file, statement):
                self.watch(name, statement.index)

    def watch(self, name: str, after: int) -> None:
        """Keep what changes `name` after statement `after`, since it leads to a needed value."""
        if after < self._watched.get(name, len(self.file.statements)):
            self._watched[name] = after
            self.jobs.append(partial(self._keep_changers, name, after))

    def _keep_changers(self, name: str, after: int) -> None:
        if self._watched[name] == after:
            for statement in self.changers(name, False):
                if statement.index > after:
                    self.keep(statement)

    def is_mutable(self, name: str) -> bool:
        if name not in self._mutable:
            self._mutable[name] = self._is_mutable(name)
        return self._mutable[name]

    def _is_mutable(self, name: str) -> bool:
        """Whether a name's value may change. A library's cannot: `np.dot(…)` leaves `np` alone."""
        file = self.file
        binders = file.binders.get(name)
        if binders is None and name in BUILTINS:
            return False
        if any(name in reader.names.rebinds for reader in file.readers.get(name, ())):
            return True
        if binders and not binders[-1].is_import:
            return effects.is_mutable(file, name)
        for statement in binders or file.stars:
            module, inner = self.modules.target(file, statement.node) or (file, "")
            if inner and effects.is_mutable(module, name if inner == "*" else inner):
                return True
        return False

    def _changed_by(self, statement: Statement) -> set[str]:
        if statement not in self._changed:
            self._changed[statement] = effects.changed_by(self.file, statement)
        return self._changed[statement]

    def _note_writers(self, definition: Statement, rebinds: bool, main_too: bool) -> None:
        for name in definition.names.binds:
            self.jobs.append(partial(self.keep_callers, name, rebinds, main_too))

    def keep_callers(self, name: str, rebinds: bool = False, main_too: bool = False) -> None:
        """Keep the top-level calls that lead to a function which changes needed state."""
        if name in self.graded or self.writers.get(name) in (True, rebinds):
            return
        self.writers[name] = rebinds
        for reader in self.file.readers.get(name, ()):
            names = reader.names
            if name in names.reads_later or self._is_class(name) or not names.calls:
                self._note_writers(reader, rebinds, main_too)
            if (
                name in names.reads_now
                and names.calls
                and (main_too or not reader.main)
                and (rebinds or not self._calls_graded(reader))
                and not effects.is_display(self.file, reader)
            ):
                self.keep(reader)

    def _is_class(self, name: str) -> bool:
        binders = self.file.binders.get(name)
        return bool(binders and isinstance(binders[-1].node, ast.ClassDef))

    @cached_property
    def _graded_callers(self) -> set[str]:
        found, pending = {*self.graded}, [*self.graded]
        for name in pending:
            for reader in self.file.readers.get(name, ()):
                if reader.is_definition and name in reader.names.reads_later:
                    pending += reader.names.binds - found
                    found |= reader.names.binds
        # A class may hold one method that calls it, and others that set things up.
        return {name for name in found if not self._is_class(name)}

    def _calls_graded(self, statement: Statement) -> bool:
        return not (
            statement.is_definition or self._graded_callers.isdisjoint(statement.names.reads_now)
        )
