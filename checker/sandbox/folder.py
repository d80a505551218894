"""The one folder that student code may write to."""

import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from lemmata.checker.sandbox import limits


def new_folder(parent: Path | None = None) -> Path:
    return Path(tempfile.mkdtemp(prefix=f"lemmata-{secrets.token_hex(8)}", dir=parent))


def fill(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        target = Path(os.path.normpath(folder / name))
        if folder in target.parents:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)


def hand_over(folder: Path, user: int) -> None:
    for path in [folder, *folder.rglob("*")]:
        os.chown(path, user, user, follow_symlinks=False)


def overfull(folder: Path, allowance: int) -> bool:
    """Whether it holds too many files, or too many bytes beyond `allowance`, or hides them."""
    count, size = 0, -allowance
    waiting = [os.fspath(folder)]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    count += not entry.is_symlink()  # those lead to the course's files
                    size += entry.stat(follow_symlinks=False).st_size
                    if count > limits.FILES or size > limits.DISK_BYTES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except FileNotFoundError:
            continue  # the code is still running, and removed it
        except OSError:
            return True
    return False


def empty(folder: Path) -> None:
    try:
        for entry in list(os.scandir(folder)):
            (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)
    except (OSError, RecursionError):
        # shutil.rmtree is defeated by deep nesting, and by folders made without permissions.
        subprocess.run(["chmod", "-R", "u+rwx", folder], check=True)
        subprocess.run(["find", folder, "-mindepth", "1", "-delete"], check=True)
