"""What a fork may ask of the Linux kernel: a list of system calls, no capabilities, and limits."""

import ctypes
import errno
import fcntl
import os
import resource
import signal
import struct
from contextlib import suppress

from lemmata.checker.sandbox import limits
from lemmata.checker.sandbox.memory_files import growing_file

# Absent on purpose: sockets, new processes, signals, and chmod, chown, utime and setxattr,
# which Landlock does not see.
ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise mbind
    futex rseq set_robust_list set_tid_address sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall setitimer getitimer alarm
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 pause
    getpid getppid gettid getuid geteuid getgid getegid getrandom uname sysinfo getrlimit
"""

CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
SECCOMP_MODE_FILTER = 2
CAPABILITY_VERSION_3 = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)
_holding_the_lock = ctypes.PyDLL(None, use_errno=True)
_libc.prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


def fork() -> int:
    """Python's own fork tidies up after other threads, which costs time, and there are none."""
    child: int = _holding_the_lock.fork()
    if child < 0:
        raise OSError(ctypes.get_errno(), "fork failed")
    return child


def _prctl(option: int, first: int, second: int = 0) -> None:
    if _libc.prctl(option, first, second, 0, 0):
        raise OSError(ctypes.get_errno(), f"prctl({option}) failed")


def drop_capabilities() -> None:
    """After this, root is an owner of files like any other."""
    _prctl(PR_SET_NO_NEW_PRIVS, 1)
    if _libc.capset(struct.pack("Ii", CAPABILITY_VERSION_3, 0), bytes(24)):
        raise OSError(ctypes.get_errno(), "capset failed")


class SystemCallFilter:
    """Compiled once, so that each fork pays only for loading it."""

    def __init__(self) -> None:
        import pyseccomp as seccomp  # needs libseccomp, which an unconfined run can do without

        rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
        with suppress(OSError):  # a tree loads sooner than a list, from libseccomp 2.5
            rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)
        allow, masked = seccomp.ALLOW, seccomp.MASKED_EQ
        for name in ALLOWED.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(allow, name)
        # Before its third version, Landlock lets O_TRUNC empty a file opened for reading.
        for name, flags in (("open", 1), ("openat", 2)):
            rules.add_rule(allow, name, seccomp.Arg(flags, masked, os.O_TRUNC, 0))
            for mode in (os.O_WRONLY, os.O_RDWR):
                rules.add_rule(allow, name, seccomp.Arg(flags, masked, os.O_ACCMODE, mode))
        # Other commands can direct a signal at any process, or lock a library's file.
        for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
            rules.add_rule(allow, "fcntl", seccomp.Arg(1, seccomp.EQ, command))
        rules.add_rule(allow, "clone", seccomp.Arg(0, masked, CLONE_THREAD, CLONE_THREAD))
        own_limits = seccomp.Arg(0, seccomp.EQ, 0)
        rules.add_rule(allow, "prlimit64", own_limits)
        # These two answers make the C library and Python fall back on calls that are allowed.
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
        rules.add_rule(seccomp.ERRNO(errno.ENOTTY), "ioctl")

        with open(growing_file(), "w+b") as file:
            rules.export_bpf(file)
            file.seek(0)
            code = file.read()
        self._code = ctypes.create_string_buffer(code)
        header = struct.pack("HP", len(code) // 8, ctypes.addressof(self._code))
        self._program = ctypes.create_string_buffer(header)

    def load(self) -> None:
        _prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self._program))


def peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def limit_open_files() -> None:
    """Set early, so that a fork has few numbers to close: Conda's Python tries each in turn."""
    _limit(resource.RLIMIT_NOFILE, limits.OPEN_FILES)


def limit_resources(cpu_seconds: int, memory_in_use: int) -> None:
    """For a new fork: hard limits, no core dump, and death with its parent."""
    _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    _prctl(PR_SET_DUMPABLE, 0)
    _limit(resource.RLIMIT_CPU, cpu_seconds)
    _limit(resource.RLIMIT_AS, memory_in_use + limits.MEMORY_BYTES)
    _limit(resource.RLIMIT_FSIZE, limits.FILE_BYTES)


def _limit(kind: int, wanted: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    most = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
    resource.setrlimit(kind, (most, most))
