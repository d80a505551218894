"""Files that exist only in memory, on Linux. Conda's Python lacks `os.memfd_create`."""

import ctypes
import os
from functools import cache

MFD_CLOEXEC, MFD_ALLOW_SEALING = 1, 2
F_ADD_SEALS, F_SEAL_SHRINK = 1033, 2


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def growing_file() -> int:
    """Nobody can shrink it, or code could empty it and pass its failure off as the sandbox's."""
    file: int = _libc().memfd_create(b"lemmata", MFD_CLOEXEC | MFD_ALLOW_SEALING)
    if file < 0 or _libc().fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return file
