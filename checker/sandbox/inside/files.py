"""Landlock rules: read Python and its libraries, write one folder, and nothing else."""

import ctypes
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from landlock import FSAccess, Ruleset

from lemmata.checker.sandbox.libraries import library_entries, without_private

SYSTEM_LIBRARIES = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib"]
# What the dynamic loader and numerical libraries look up as they start.
SYSTEM_FACTS = [
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/proc/cpuinfo",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup/cpu.max",
    "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
    "/sys/fs/cgroup/cpu/cpu.cfs_quota_us",
    "/usr/share/zoneinfo",
]


def _wanted(python_path: Sequence[str]) -> Iterator[Path]:
    yield from library_entries(python_path)
    for folder in {Path(f).resolve() for f in [*SYSTEM_LIBRARIES, f"{sys.base_prefix}/lib"]}:
        yield from [*folder.glob("*.so*"), *folder.glob("*-linux-*")]


def restrict_files(python_path: Sequence[str], private: Sequence[str], own_folder: str) -> None:
    """Binds this process and all its forks, for good."""
    ctypes.set_errno(0)  # the library takes any errno left by an earlier call for its own
    rules = Ruleset()
    read = FSAccess.READ_FILE | FSAccess.READ_DIR
    rules.allow(*python_path, rules=FSAccess.READ_DIR)
    # Landlock cannot deny a subfolder, so whatever lies beside ours is allowed one by one.
    facts = filter(Path.exists, map(Path, SYSTEM_FACTS))
    for path in [*without_private(_wanted(python_path), private), *facts]:
        rules.allow(path, rules=read if path.is_dir() else FSAccess.READ_FILE)
    write = FSAccess.WRITE_FILE | FSAccess.TRUNCATE
    rules.allow(os.devnull, rules=(FSAccess.READ_FILE | write) & FSAccess.all())
    arrange = (
        FSAccess.MAKE_REG
        | FSAccess.MAKE_DIR
        | FSAccess.REMOVE_FILE
        | FSAccess.REMOVE_DIR
        | FSAccess.REFER
    )
    rules.allow(own_folder, rules=(read | write | arrange) & FSAccess.all())
    rules.apply()
