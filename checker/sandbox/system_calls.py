"""The system calls that student code may make, as a seccomp filter."""

import errno
import os
from contextlib import suppress
from functools import cache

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
    pipe pipe2 poll ppoll select pselect6 pause
    getpid getppid gettid getuid geteuid getgid getegid getrandom uname sysinfo getrlimit
"""

CLONE_THREAD = 0x10000


@cache
def compiled_filter() -> bytes:
    """Compiled by the grader: every library that a warm interpreter holds slows each fork."""
    import fcntl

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
        return file.read()
