"""Makes randomness, printing, sleeping and unset memory the same on every run of student code."""

import builtins
import io
import os
import random
import site
import sys
import time
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from lemmata.checker.sandbox import limits
from lemmata.checker.sandbox.messages import StopReason

KEPT_CHARACTERS = 400
UNSET_INTEGER = 111

_entropy = random.Random(0)


def prepare() -> None:
    """Patches the libraries, once in a warm interpreter. Every fork inherits the patches."""
    site.setquit()
    warnings.simplefilter("ignore")
    vars(builtins)["display"] = print  # notebooks have it without an import
    vars(np).update(empty=_filled_with_nan(np.empty), empty_like=_filled_with_nan(np.empty_like))

    # Whatever asks the system for a seed gets the next of a fixed series.
    seed = random.Random.seed

    def seed_repeatably(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, _entropy.getrandbits(64) if a is None else a, version)

    setattr(random.Random, "seed", seed_repeatably)  # noqa: B010
    vars(random).update(seed=vars(random)["_inst"].seed, _urandom=_entropy.randbytes)
    vars(np.random.bit_generator)["randbits"] = _entropy.getrandbits


def reset_generators() -> None:
    """Seeds every random generator, so that each job starts from the same numbers."""
    _entropy.seed(0)
    random.seed(0)
    np.random.seed(0)
    seed_torch()


def seed_torch() -> None:
    if generator := getattr(sys.modules.get("torch"), "default_generator", None):
        generator.manual_seed(0)


def save_generators() -> Callable[[], None]:
    """Gives a function that puts the generators back where they are now."""
    entropy, pythons, numpys = _entropy.getstate(), random.getstate(), np.random.get_state()

    def put_back() -> None:
        _entropy.setstate(entropy)
        random.setstate(pythons)
        np.random.set_state(numpys)

    return put_back


def _filled_with_nan(allocate: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps `np.empty`, whose unset entries would make code right or wrong by luck."""

    @wraps(allocate)
    def filled(*arguments: Any, **keywords: Any) -> Any:
        array = allocate(*arguments, **keywords)
        if type(array) is np.ndarray and array.dtype.kind in "fciub":
            array.fill(np.nan if array.dtype.kind in "fc" else UNSET_INTEGER)
        return array

    return staticmethod(filled)  # like the original, it is not bound if a class holds it


def forget_lemmata() -> None:
    """Makes `import lemmata` fail, in the same way whether or not the code is confined."""
    for name in [name for name in sys.modules if name.startswith("lemmata.")]:
        del sys.modules[name]
    sys.modules["lemmata"] = None  # type: ignore[assignment]


class Surroundings(io.TextIOBase):
    """Stands in for standard output and for `time.sleep` during one job."""

    encoding = "utf-8"

    def __init__(self, stop: Callable[[StopReason], None]) -> None:
        self.printed = ""
        self._written = 0
        self._slept = 0.0
        self._stop = stop
        self.buffer = sys.stdout.buffer
        sys.stdout = self
        vars(time)["sleep"] = self._sleep

    def start_afresh(self, *, totals: bool = False) -> None:
        self.printed, self._slept = "", 0.0
        if totals:
            self._written = 0

    def write(self, text: str) -> int:
        if len(self.printed) < KEPT_CHARACTERS:
            self.printed += text[:KEPT_CHARACTERS]
        self._written += len(text)
        if self._written > limits.PRINTED_CHARACTERS:
            self._stop("printing")
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self.buffer.fileno()

    def reconfigure(self, **settings: object) -> None:
        """Scripts written on Windows ask for UTF-8 here, which is what they already have."""

    def _sleep(self, seconds: float) -> None:
        # Pauses for an animation would add up over a hundred calls, so they are only counted.
        self._slept += seconds
        if self._slept > limits.SLEEP_SECONDS:
            self._stop("waiting")
        if hasattr(os, "sched_yield"):
            os.sched_yield()
