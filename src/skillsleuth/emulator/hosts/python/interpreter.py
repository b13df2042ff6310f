"""The Python that a skill runs on."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from skillsleuth.emulator.hosts.sandbox import python_interpreter
from skillsleuth.emulator.hosts.skill_copy import Interpreter
from skillsleuth.emulator.hosts.versions.language import (
    Language,
    Release,
    Wish,
    ask_version,
    dotted,
    files_of,
)
from skillsleuth.files.json_shapes import as_text, dig
from skillsleuth.files.structured import parse_toml
from skillsleuth.model.errors import InputError
from skillsleuth.model.project import Runtime, SkillCode

_COMPILE_SECONDS = 60
_NEVER_IMPORTED = r"/lib/python3[.\d]+/(test|idlelib|lib2to3|tkinter|turtle|pydoc_data)"
# A Python that was built without one of these modules cannot be the host.
_PROBE = (
    "import _ctypes, _ssl, os, sys, zlib; "
    "print('%d.%d' % sys.version_info[:2], os.path.realpath(sys.executable))"
)
_IN_TOML = ("project.requires-python", "tool.poetry.dependencies.python", "requires.python_version")


class Python(Language):
    runtime = Runtime.PYTHON
    name = "Python"
    digits = 2
    lambda_name = "python{}"
    on_path = ("python{}",)
    in_prefix = "bin/python"

    def default(self) -> Interpreter:
        return Interpreter(python_interpreter(), sys.version_info[:2])

    def probe(self, program: Path) -> Interpreter | None:
        found = ask_version(program, "-I", "-S", "-c", _PROBE)
        return found and Interpreter(*found)

    def conda_package(self, release: Release) -> str:
        # The usual build: not PyPy's, nor the one without the global lock.
        build = f"*_cp{release[0]}{release[1]}" if release >= (3, 13) else "*_cpython"
        return f"python {dotted(release)}.* {build}"

    def wishes(self, code: SkillCode) -> Iterator[Wish]:
        for built in sorted(code.root.glob("*/*.cpython-3*-linux-gnu.so"))[:1]:
            if tag := re.search(r"\.cpython-3(\d{1,2})m?-", built.name):
                yield self._from(f"3.{tag[1]}", built.relative_to(code.project).as_posix())
        names = ("runtime.txt", ".python-version", "Pipfile", "pyproject.toml")
        for file, text in files_of(code, *names):
            if file.endswith(names[:2]):
                yield self._from(dotted(self.release_in(text)), file)
                continue
            with suppress(InputError):
                settings = parse_toml(text, file)
                yield from (self._from(as_text(dig(settings, key)), file) for key in _IN_TOML)

    def for_retired(self) -> Release:
        """The pins of such a project have wheels for it, and Alexa-hosted skills have run on it."""
        return self.release_in(self.data("for_old_code"))

    def warm_up(self, prefix: Path) -> None:
        """The compiled files that come with it are stale, and the sandbox cannot write new ones."""
        program = str(prefix / self.in_prefix)
        command = [program, "-I", "-m", "compileall", "-qq", "-x", _NEVER_IMPORTED]
        with suppress(OSError, subprocess.TimeoutExpired):
            libraries = [path for path in prefix.glob("lib/python3.*") if not path.is_symlink()]
            subprocess.run([*command, *libraries], capture_output=True, timeout=_COMPILE_SECONDS)

    def _from(self, wanted: str, file: str) -> Wish:
        """`wanted` is a version, a range of pip's, or one of Poetry's. Patches are left aside."""
        from packaging.specifiers import InvalidSpecifier, SpecifierSet

        wanted = re.sub(r"(\d+\.\d+)\.[\d*]+", r"\1", wanted.strip()[:200].replace("~=", "^"))
        wanted = re.sub(r"^~?(?=\d)", "==", wanted).replace("^", ">=")
        try:
            allowed = SpecifierSet(wanted)
        except InvalidSpecifier:
            return Wish([], file)
        return Wish([each for each in self.releases if wanted and dotted(each) in allowed], file)
