"""Has the Linux kernel restrict a fork: its system calls, its capabilities and its resources."""

import ctypes
import resource
import signal
import struct

from lemmata.checker.sandbox import limits

PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
SECCOMP_MODE_FILTER = 2
CAPABILITY_VERSION_3 = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)
_libc.prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


def _prctl(option: int, first: int, second: int = 0) -> None:
    if _libc.prctl(option, first, second, 0, 0):
        raise OSError(ctypes.get_errno(), f"prctl({option}) failed")


def drop_capabilities() -> None:
    """Gives up root's privileges, so that it is an owner of files like any other."""
    _prctl(PR_SET_NO_NEW_PRIVS, 1)
    if _libc.capset(struct.pack("Ii", CAPABILITY_VERSION_3, 0), bytes(24)):
        raise OSError(ctypes.get_errno(), "capset failed")


class SystemCallFilter:
    """A compiled seccomp filter, which each fork loads for itself."""

    def __init__(self, code: bytes) -> None:
        self._code = ctypes.create_string_buffer(code)
        header = struct.pack("HP", len(code) // 8, ctypes.addressof(self._code))
        self._program = ctypes.create_string_buffer(header)

    def load(self) -> None:
        _prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self._program))


def peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def limit_open_files() -> None:
    """Limits open files early, since Conda's Python closes them by trying every allowed number."""
    _limit(resource.RLIMIT_NOFILE, limits.OPEN_FILES)


def limit_resources(cpu_seconds: int, memory_bytes: int) -> None:
    """Gives a new fork hard limits and no core dump, and ends it when its parent ends."""
    _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    _prctl(PR_SET_DUMPABLE, 0)
    _limit(resource.RLIMIT_CPU, cpu_seconds)
    _limit(resource.RLIMIT_AS, memory_bytes)
    _limit(resource.RLIMIT_FSIZE, limits.FILE_BYTES)


def _limit(kind: int, wanted: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    most = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
    resource.setrlimit(kind, (most, most))
