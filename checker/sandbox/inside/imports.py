"""Watches imports: they cost no time and no random numbers, and a banned library is refused."""

import builtins
import importlib
import sys
from _thread import allocate_lock
from collections.abc import Callable, Sequence
from types import FrameType, ModuleType
from typing import Any

from lemmata.checker.sandbox.inside.clock import Clock
from lemmata.checker.sandbox.inside.surroundings import save_generators


class ImportWatch:
    """A banned name is a package, such as `sklearn.svm`, or a function: `scipy.special.expit`.

    Importing one is harmless. Only a call made while `enforcing` reaches `refuse`.
    """

    def __init__(self, banned: Sequence[str], clock: Clock, refuse: Callable[[str], None]) -> None:
        self.enforcing = False
        self._unseen = set(banned)
        self._packages: tuple[str, ...] = ()
        self._clock, self._refuse = clock, refuse
        self._replaced: list[tuple[ModuleType, str, object]] = []
        self._replace(builtins, "__import__", self._watched(builtins.__import__))
        self._replace(importlib, "import_module", self._watched(importlib.import_module))
        self._guard_what_is_loaded()
        self._put_back: Callable[[], None] | None = None
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        """A library is about to load. What it draws must not count, as it may be preloaded."""
        if self._clock.paused and not self._put_back:
            self._put_back = save_generators()

    def close(self) -> None:
        sys.meta_path.remove(self)
        self.enforcing = False  # a library may have kept hold of a guard
        sys.setprofile(None)
        for module, name, original in reversed(self._replaced):
            setattr(module, name, original)

    def _replace(self, module: ModuleType, name: str, stand_in: object) -> None:
        self._replaced.append((module, name, getattr(module, name)))
        setattr(module, name, stand_in)

    def _watched(self, importer: Callable[..., Any]) -> Any:
        def watched(*arguments: Any, **keywords: Any) -> Any:
            loaded = len(sys.modules)
            self._clock.paused += 1
            try:
                return importer(*arguments, **keywords)
            finally:
                self._clock.paused -= 1
                if self._put_back and not self._clock.paused:
                    self._put_back()
                    self._put_back = None
                if len(sys.modules) != loaded and not self._clock.paused:
                    self._guard_what_is_loaded()

        return watched

    def _guard_what_is_loaded(self) -> None:
        if pools := sys.modules.get("threadpoolctl"):
            # scikit-learn's helper takes a /proc that it can see for one that it may read.
            vars(pools)["_HAS_PROCFS"] = False
        if contexts := getattr(sys.modules.get("multiprocessing.context"), "BaseContext", None):
            # Its ThreadPool takes a lock in shared memory, though only threads will use it.
            contexts.Lock = staticmethod(allocate_lock)
        for name in sorted(self._unseen):
            module, _, attribute = name.rpartition(".")
            if name in sys.modules:
                self._packages += (f"{name}.",)
                sys.setprofile(self._see_call)
            elif callable(
                function := getattr(sys.modules.get(module), "__dict__", {}).get(attribute)
            ):
                # The profiler cannot see a call to a ufunc, so stand in front of it.
                self._replace(sys.modules[module], attribute, self._guarded(name, function))
            else:
                continue
            self._unseen.remove(name)

    def _guarded(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def guarded(*arguments: Any, **keywords: Any) -> Any:
            self._refuse_if_enforcing(name)
            return function(*arguments, **keywords)

        return guarded

    def _see_call(self, frame: FrameType, event: str, argument: object) -> None:
        if event == "call":
            module = f"{frame.f_globals.get('__name__')}."
            if module.startswith(self._packages):
                self._refuse_if_enforcing(next(filter(module.startswith, self._packages))[:-1])

    def _refuse_if_enforcing(self, name: str) -> None:
        if self.enforcing and not self._clock.paused:
            self._refuse(name)
