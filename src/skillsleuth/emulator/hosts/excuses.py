"""Which of a skill's exceptions are our doing. Every other one is the skill's."""

import os
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from skillsleuth.emulator.hosts.copying import Withheld, is_inside
from skillsleuth.emulator.hosts.fire_and_forget import is_forgotten_in_node, is_forgotten_in_python
from skillsleuth.emulator.hosts.variables import STAND_IN
from skillsleuth.files.text import decode
from skillsleuth.model import limits
from skillsleuth.model.project import SkillCode
from skillsleuth.model.turn import Location

_OTHER_ID = re.compile(r"(?i)ID verification failed|(invalid|wrong) (application|app|skill) ?id")
_MISSING = re.compile(
    r"(?:\w*Error: )?(?:No module named|Cannot find (?:module|package)) '([^'\n]{1,500})'"
)
_NODE_IMPORTER = re.compile(r"(?:Require stack:\n- |' imported from )([^\n?]+)")
_NO_FILE = re.compile(r"ENOENT|No such file|No module named|Cannot find|cannot import name")
_NAMED = re.compile(r"'([^'\n]{1,500})'")
_NODE_PACKAGE = re.compile(r"(@[^/]+/)?[^/]*")
_AFFIXES = re.compile(r"^(python|py)_?|_(python|py|binary|headless|sdk|client|git)$")
# Packages whose module is not named after them.
_PACKAGE_OF = {
    "attr": "attrs", "bs4": "beautifulsoup4", "cv2": "opencv_python", "pil": "pillow",
    "sklearn": "scikit_learn", "skimage": "scikit_image", "mysqldb": "mysqlclient",
    "crypto": "pycryptodome", "bson": "pymongo", "ask_sdk_dynamodb": "ask_sdk",
    "ask_sdk_model": "ask_sdk_core", "googleapiclient": "google_api_python_client",
}  # fmt: skip
_FROM_A_LAYER = "it comes from a Lambda layer, which is not emulated"
_BUILT = re.compile(r"(^|/)(dist|build|out|lib)(/|$)")


def missing_module(message: str) -> str | None:
    found = _MISSING.match(message)
    return found[1] if found else None


@dataclass(frozen=True)
class ExcuseFinder(ABC):
    """`copy` is the scratch copy of the project, and `packages` the folders installed for it."""

    on_lambda: ClassVar[re.Pattern[str]]  # the packages that Lambda provides
    package_lists: ClassVar[tuple[str, ...]]  # the files in which a skill lists its own
    listed_name: ClassVar[re.Pattern[str]]  # a name in one of those
    is_forgotten: ClassVar[Callable[[str, int], bool]]  # the call at this line of this source

    code: SkillCode
    copy: Path
    packages: Sequence[Path]
    withheld: Sequence[Withheld]
    _forgotten: dict[Location, bool] = field(default_factory=dict)

    def find(self, message: str, stack: str, at: Location | None, unset_variable: object) -> str:
        if lacking := self._withheld_in(message, at):
            return str(lacking)
        if unset_variable:
            settings = [f" ({file})" for file in self.withheld if file.path.name == ".env"]
            unset = f"the variable {unset_variable!s:.100} is not set{''.join(settings[:1])}"
            return f"{unset}; pass it with --env"
        if module := missing_module(message):
            if self._is_wanted_by_a_package(module, message, stack):
                needs = f"one of the skill's packages needs {module:.100}"
                return f"{needs}, which is not installed here"
            return self._for_module(module)
        if STAND_IN in message:
            return "a variable has a stand-in value; set it with --env"
        if _OTHER_ID.search(message):
            return "the skill expects another id; set skill-id in skillsleuth.toml"
        return ""

    def is_heeded(self, call: Location | None) -> bool:
        """Whether what comes after a call may depend on it, so that blocking it is an excuse."""
        if call is None or call.line is None:
            return True
        if call not in self._forgotten:
            source = self._read(self.code.project / call.file)
            self._forgotten[call] = type(self).is_forgotten(source, call.line)
        return not self._forgotten[call]

    def importing_line(self, message: str) -> Location | None:
        """Where an import failed, if the runtime's stack does not say."""
        return None

    @abstractmethod
    def _is_wanted_by_a_package(self, module: str, message: str, stack: str) -> bool:
        """No install script is run and some pins are lifted, which can leave a package short."""

    @abstractmethod
    def _for_module(self, module: str) -> str:
        """The excuse for a module that the skill's own code did not find."""

    def _files_named(self, message: str) -> list[str]:
        return _NAMED.findall(message)[:2]

    def _withheld_in(self, message: str, at: Location | None) -> Withheld | None:
        if not (self.withheld and _NO_FILE.search(message)):
            return None
        wanted = list(self._paths_named(message, at))
        for file in self.withheld:
            as_module = file.path.with_name(file.path.name.partition(".")[0] or file.path.name)
            if any(path == as_module or path.is_relative_to(file.path) for path in wanted):
                return file
        return None

    def _paths_named(self, message: str, at: Location | None) -> Iterator[Path]:
        """What the message may mean, relative to the project."""
        root, entry = (p.relative_to(self.code.project) for p in (self.code.root, self.code.entry))
        places = [root, root / "node_modules", entry.parent, Path(at.file if at else "").parent]
        for name in self._files_named(message):
            name = re.sub(r"^.*?/var/task(?=/)", lambda _: str(self.copy / root), name)
            for place in places:
                path = Path(os.path.normpath(self.copy / place / name))
                if path.is_relative_to(self.copy):
                    yield path.relative_to(self.copy)

    def _for_package(self, name: str, is_listed: bool) -> str:
        if is_listed:
            return f"the skill lists {name}, which could not be installed here"
        if self.on_lambda.fullmatch(name):
            return f"Lambda provides {name}; list it with the skill's dependencies to have it here"
        unread = (f for f in self.withheld if any(map(f.path.match, self.package_lists)))
        return str(next(unread, ""))

    @cached_property
    def _listed(self) -> set[str]:
        files = (f for at in self._folders for kind in self.package_lists for f in at.glob(kind))
        text = re.sub(r"(?m)(^|\s)#.*", "", "\n".join(map(self._read, files)))
        return set(self.listed_name.findall(text))

    @property
    def _folders(self) -> list[Path]:
        root = self.code.root
        return [path for path in (root, *root.parents) if path.is_relative_to(self.code.project)]

    def _read(self, file: Path) -> str:
        if not (is_inside(self.code.project, file) and file.is_file() and os.access(file, os.R_OK)):
            return ""
        with file.open("rb") as stream:
            return decode(stream.read(limits.MAX_SOURCE_BYTES))


class NodeExcuses(ExcuseFinder):
    on_lambda = re.compile(r"aws-sdk|@(aws-sdk|smithy|aws-crypto)/.+")
    package_lists = ("package.json",)
    listed_name = re.compile(r'"([@\w][\w./-]*)"\s*:\s*"(?:[\d^~<>=*"]|latest|[\w+]+:|\.|[\w-]+/)')
    is_forgotten = is_forgotten_in_node

    def importing_line(self, message: str) -> Location | None:
        """Node gives no place for an `import` that fails, only the file."""
        module, importer = missing_module(message), _NODE_IMPORTER.search(message)
        if not (module and importer and Path(importer[1]).is_relative_to(self.copy)):
            return None
        file = Path(importer[1]).relative_to(self.copy)
        named = re.compile(rf"""['"/]{re.escape(module.rpartition("/")[2])}['"/]""")
        lines = self._read(self.code.project / file).splitlines()
        found = (number for number, line in enumerate(lines, 1) if named.search(line))
        return Location(file.as_posix(), next(found, None))

    def _is_wanted_by_a_package(self, module: str, message: str, stack: str) -> bool:
        importer = "".join(_NODE_IMPORTER.findall(message)[:1])
        is_skills_file = module.startswith(str(self.copy)) and "/node_modules/" not in module
        return "/node_modules/" in importer and not is_skills_file

    def _for_module(self, module: str) -> str:
        if module.startswith("/opt/") or "/root/opt/" in module:
            return _FROM_A_LAYER
        if module.startswith((".", "/")):
            is_built = _BUILT.search(module.removeprefix(str(self.copy))) and self._has_build
            return "it is made by the skill's build, which is not run" if is_built else ""
        package = next(_NODE_PACKAGE.finditer(module))[0]
        if any(_exists(folder / "node_modules" / package) for folder in self.packages):
            return ""
        return self._for_package(package, package in self._listed)

    @cached_property
    def _has_build(self) -> bool:
        return any(
            _exists(folder / "tsconfig.json") or '"build"' in self._read(folder / "package.json")
            for folder in self._folders
        )


class PythonExcuses(ExcuseFinder):
    # The second line is the standard library of Lambda's other Pythons.
    on_lambda = re.compile(
        r"boto3|botocore|s3transfer|jmespath|dateutil|six|urllib3|simplejson|awslambdaric|pip"
        r"|setuptools|pkg_resources|distutils|imp|cgi|audioop|asyncore|telnetlib|compression"
    )
    package_lists = ("requirements*.txt", "requirements/*.txt", "pyproject.toml", "Pipfile")
    # A line or a string that begins with a name, or the end of a path or an address.
    listed_name = re.compile(
        r"""(?m)(?:^[ \t]*|["'/]|egg=)([A-Za-z][\w.-]*)/?(?=[ \t]*(?:$|[<>=!~;@#\["']))"""
    )
    is_forgotten = is_forgotten_in_python

    def _is_wanted_by_a_package(self, module: str, message: str, stack: str) -> bool:
        frames = (line for line in stack.splitlines() if not line.startswith("<"))
        return next(frames, "").startswith(tuple(f"{folder}/" for folder in self.packages))

    def _for_module(self, module: str) -> str:
        top, path = module.partition(".")[0], module.replace(".", "/")
        if not all(map(str.isidentifier, module.split("."))):
            return ""
        if any(self.code.root.glob(f"{path}.*.so")):
            return f"{module} was compiled for another Python"
        if module in sys.stdlib_module_names:
            return f"this machine's Python lacks {module}"
        listed = set(map(_plain, self._listed))
        if module != top:  # its package is here, unless several share the name, as google's do
            return self._for_package(module, _plain(module) in listed)
        if top in self._in_layers:
            return _FROM_A_LAYER
        names = {_plain(top), _plain(_PACKAGE_OF.get(top.lower(), top))}
        is_listed = any(f"{each}_".startswith(f"{name}_") for each in listed for name in names)
        return self._for_package(top, is_listed)

    def _files_named(self, message: str) -> list[str]:
        names = super()._files_named(message)
        if message.startswith("[Errno"):
            return names
        # "cannot import name 'a' from 'b'" means b/a.
        return ["/".join(reversed(names)).replace(".", "/")]

    @cached_property
    def _in_layers(self) -> set[str]:
        """A layer keeps its modules in a folder named python."""
        layers = set(self.code.project.glob("**/python/")) - {self.code.root}
        inside = (layer for layer in layers if is_inside(self.code.project, layer))
        return {path.stem for layer in inside for path in layer.glob("*")}


def _plain(name: str) -> str:
    return _AFFIXES.sub("", re.sub(r"[-.]", "_", name.lower()))


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 - never raises
