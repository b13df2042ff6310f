"""Shuts what Landlock leaves open: sockets, files' modes and times, and other processes."""

import ctypes
import errno
import os
import struct
from collections.abc import Iterable

from .kernel import call

# Each machine's audit number, and its column in the tables below.
_MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
_Numbers = dict[str, tuple[int, int | None]]

# fmt: off
_REFUSED: _Numbers = {
    "socket": (41, 198), "connect": (42, 203), "bind": (49, 200),
    "shmget": (29, 194), "shmat": (30, 196), "shmctl": (31, 195),
    "semget": (64, 190), "semop": (65, 193), "semctl": (66, 191), "semtimedop": (220, 192),
    "msgget": (68, 186), "msgsnd": (69, 189), "msgrcv": (70, 188), "msgctl": (71, 187),
    "mq_open": (240, 180), "mq_unlink": (241, 181),
    "add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219),
    "inotify_add_watch": (254, 27), "fanotify_init": (300, 262), "syslog": (103, 116),
    "ptrace": (101, 117), "bpf": (321, 280), "perf_event_open": (298, 241),
    "userfaultfd": (323, 282), "unshare": (272, 97), "setns": (308, 268),
    "migrate_pages": (256, 238), "move_pages": (279, 239), "tkill": (200, 130),
}
_UNSUPPORTED: _Numbers = {
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7),
    "getxattr": (191, 8), "lgetxattr": (192, 9), "fgetxattr": (193, 10),
    "listxattr": (194, 11), "llistxattr": (195, 12), "flistxattr": (196, 13),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
}
# These seem to work and do nothing, since ordinary code, such as a file's copy, calls them.
_IGNORED: _Numbers = {
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53),
    "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
    "utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88),
    "setpriority": (141, 140), "ioprio_set": (251, 30), "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119), "sched_setaffinity": (203, 122), "sched_setattr": (314, 274),
    "setsid": (112, 157), "setpgid": (109, 154),  # outside its group, a child would outlive us
}
_SIGNALS: _Numbers = {
    "kill": (62, 129), "tgkill": (234, 131),
    "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240),
}
# fmt: on
_SOCKETPAIR, _IOCTL, _FCNTL, _PRLIMIT = (53, 199), (16, 29), (72, 25), (302, 261)

# Calls since Linux 5.1, io_uring among them, have one number everywhere. Programs do without them,
# so all are absent, whatever a later kernel adds, but for clone3, close_range and faccessat2.
_FIRST_NEW_CALL, _HARMLESS_NEW_CALLS = 424, (435, 436, 439)
# A pair of datagram sockets could still send to any other. The flags are NONBLOCK and CLOEXEC.
_STREAM_TYPES = (1, 0x801, 0x80001, 0x80801)
# TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
_HARMLESS_IOCTLS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
_SET_SIGNAL_OWNER = (8, 15)

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER_AT, _MACHINE_AT, _ARGUMENTS_AT = 0, 4, 16
_ALLOW, _ERRNO, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_DENY = _ERRNO | errno.EPERM
_SET_SECCOMP, _MODE_FILTER = 22, 2


def filter_calls(*, signals_are_scoped: bool) -> None:
    machine = os.uname().machine
    if machine not in _MACHINES or struct.calcsize("P") != 8:
        raise OSError(f"there is no filter of system calls for this Python on {machine}")
    steps = _program(*_MACHINES[machine], signals_are_scoped)
    code = ctypes.create_string_buffer(b"".join(steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    try:
        call("prctl", _SET_SECCOMP, _MODE_FILTER, program, 0, 0)
    except OSError as error:
        raise OSError(f"the kernel takes no seccomp filter ({error.strerror})") from error


def _program(machine: int, column: int, signals_are_scoped: bool) -> list[bytes]:
    def numbers(calls: _Numbers) -> list[int]:
        return [number for row in calls.values() if (number := row[column]) is not None]

    steps = [_step(_LOAD, _MACHINE_AT), _step(_IF_EQUAL, machine, 1, 0), _step(_RETURN, _KILL)]
    steps += [_step(_LOAD, _NUMBER_AT), *_when(_HARMLESS_NEW_CALLS, _ALLOW)]
    steps += [_step(_IF_AT_LEAST, _FIRST_NEW_CALL, 0, 1), _step(_RETURN, _ERRNO | errno.ENOSYS)]
    steps += _when(numbers(_REFUSED), _DENY)
    steps += _when(numbers(_UNSUPPORTED), _ERRNO | errno.ENOTSUP)
    steps += _when(numbers(_IGNORED), _ERRNO)
    steps += _by_argument(_SOCKETPAIR[column], 1, _STREAM_TYPES, _ALLOW, _DENY)
    steps += _by_argument(_IOCTL[column], 1, _HARMLESS_IOCTLS, _ALLOW, _ERRNO | errno.ENOTTY)
    steps += _by_argument(_FCNTL[column], 1, _SET_SIGNAL_OWNER, _DENY, _ALLOW)
    steps += _by_argument(_PRLIMIT[column], 0, [0], _ALLOW, _DENY)
    for number in () if signals_are_scoped else numbers(_SIGNALS):
        steps += _by_argument(number, 0, [os.getpid()], _ALLOW, _DENY)
    return [*steps, _step(_RETURN, _ALLOW)]


def _by_argument(
    number: int, position: int, values: Iterable[int], verdict: int, otherwise: int
) -> list[bytes]:
    load = _step(_LOAD, _ARGUMENTS_AT + 8 * position)
    body = [load, *_when(values, verdict), _step(_RETURN, otherwise)]
    return [_step(_IF_EQUAL, number, 0, len(body)), *body]


def _when(values: Iterable[int], verdict: int) -> list[bytes]:
    pairs = ((_step(_IF_EQUAL, value, 0, 1), _step(_RETURN, verdict)) for value in values)
    return [step for pair in pairs for step in pair]


def _step(operation: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", operation, skip_if_true, skip_if_false, value)
