"""Landlock rules: read Python and its libraries, write one folder, and nothing else."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from landlock import FSAccess, Ruleset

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


def readable(python_path: Sequence[str], private: Sequence[str]) -> Iterator[Path]:
    """The files and folders that imports need, less ours and anything that holds a private path."""
    secrets = [Path(path).resolve() for path in private]
    holders = {folder for secret in secrets for folder in secret.parents}

    def without_secrets(path: Path) -> Iterator[Path]:
        path = path.resolve()
        if path in holders:
            # Landlock cannot deny a subfolder, so allow its siblings one by one.
            for entry in path.iterdir():
                if not entry.is_symlink():
                    yield from without_secrets(entry)
        elif path not in secrets and path.exists():
            yield path

    for folder in map(Path, python_path):
        for entry in folder.iterdir():
            # Another site-packages may lie inside the standard library, with a copy of us in it.
            if not entry.name.lower().startswith(("lemmata", "site-packages", "dist-packages")):
                yield from without_secrets(entry)
    for folder in {Path(f).resolve() for f in [*SYSTEM_LIBRARIES, f"{sys.base_prefix}/lib"]}:
        for entry in [*folder.glob("*.so*"), *folder.glob("*-linux-*")]:
            yield from without_secrets(entry)
    yield from filter(Path.exists, map(Path, SYSTEM_FACTS))


def restrict_files(python_path: Sequence[str], private: Sequence[str], own_folder: str) -> None:
    """Binds this process and all its forks, for good."""
    rules = Ruleset()
    read = FSAccess.READ_FILE | FSAccess.READ_DIR
    rules.allow(*python_path, rules=FSAccess.READ_DIR)
    for path in readable(python_path, private):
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
