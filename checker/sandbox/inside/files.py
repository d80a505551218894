"""Landlock rules: read Python and its libraries, write one folder, and nothing else."""

import ctypes
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress

from landlock import FSAccess, Ruleset

from lemmata.checker.sandbox.libraries import (
    SHARED_LIBRARY,
    library_entries,
    linked_packages,
    loader_folders,
    without_private,
)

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


def _wanted(python_path: Sequence[str]) -> Iterator[str]:
    entries = list(library_entries(python_path))
    yield from [*entries, *linked_packages(entries)]
    standard = set(map(os.path.realpath, [*SYSTEM_LIBRARIES, f"{sys.base_prefix}/lib"]))
    for folder in standard | set(map(os.path.realpath, loader_folders())):
        if "-linux-" in os.path.basename(folder) and os.path.dirname(folder) in standard:
            continue  # such as x86_64-linux-gnu, which is allowed whole
        with suppress(OSError):
            for name in os.listdir(folder):
                if SHARED_LIBRARY.search(name) or "-linux-" in name and folder in standard:
                    yield f"{folder}/{name}"


def restrict_files(
    python_path: Sequence[str], private: Sequence[str], own_folder: str, course: str
) -> None:
    """Binds this process and all its forks, for good."""
    ctypes.set_errno(0)  # the library takes any errno left by an earlier call for its own
    rules = Ruleset()
    read = FSAccess.READ_FILE | FSAccess.READ_DIR
    rules.allow(*python_path, rules=FSAccess.READ_DIR)
    # Landlock cannot deny a subfolder, so whatever lies beside ours is allowed one by one.
    facts = filter(os.path.exists, SYSTEM_FACTS)
    for path in [*without_private(_wanted(python_path), private), *facts]:
        rules.allow(path, rules=read if os.path.isdir(path) else FSAccess.READ_FILE)
    rules.allow(course, rules=read)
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
