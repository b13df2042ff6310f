"""Enters the sandbox, then runs a command in it."""

import json
import os
import stat
import struct
import sys

from .kernel import call, drop_privileges
from .seccomp import filter_calls

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_OLDEST = 3  # before it, any file could be truncated
_FIRST_WITH_SCOPES = 6
_SCOPE_SOCKETS_AND_SIGNALS = 0b11

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICES, _TRUNCATE = 1 << 6 | 1 << 11, 1 << 14
_EVERYTHING = (1 << 15) - 1
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_FOR_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE

_DEVICES = [f"/dev/{name}" for name in "null zero full random urandom".split()]
# Not all of /proc/self, which also lists the machine's connections.
_PROC = [f"/proc/{name}" for name in "cpuinfo loadavg meminfo stat uptime".split()]
_PROC += [f"/proc/self/{name}" for name in "cgroup fd maps stat statm status".split()]


def main() -> None:
    """The arguments are the paths to leave open, as JSON, and the command."""
    paths, command = json.loads(sys.argv[1]), sys.argv[2:]
    try:
        enter_sandbox(paths["readable"], paths["writable"], _version())
    except OSError as error:
        sys.exit(error.strerror or str(error))
    os.execv(command[0], command)


def _version() -> int:
    try:
        return call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError as error:
        raise OSError(f"the kernel does not offer it ({error.strerror})") from error


def enter_sandbox(readable: list[str], writable: list[str], version: int) -> None:
    if version < _OLDEST:
        raise OSError(f"its version {version} leaves files open; it takes Linux 6.2 or newer")
    has_scopes = version >= _FIRST_WITH_SCOPES
    handled = struct.pack("QQQ", _EVERYTHING, 0, _SCOPE_SOCKETS_AND_SIGNALS if has_scopes else 0)
    rules = call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    for paths, rights in (
        (readable + _PROC, _READ),
        (_DEVICES, _READ_FILE | _WRITE_FILE | _TRUNCATE),
        (writable, _EVERYTHING & ~_MAKE_DEVICES),
    ):
        for path in paths:
            _allow(rules, path, rights)
    drop_privileges()
    call("syscall", _RESTRICT_SELF, rules, 0)
    filter_calls(signals_are_scoped=has_scopes)


def _allow(rules: int, path: str, rights: int) -> None:
    try:
        handle = os.open(path, os.O_PATH)
    except OSError:  # not every system has every folder
        return
    if not stat.S_ISDIR(os.fstat(handle).st_mode):
        rights &= _FOR_FILES
    call("syscall", _ADD_RULE, rules, _PATH_BENEATH, struct.pack("=Qi", rights, handle), 0)
    # The kernel makes a file of /proc anew, without its rule, unless it is held open.
    os.set_inheritable(handle, path in _PROC)
