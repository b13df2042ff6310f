"""What it takes to run a skill from its folder."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from skillsleuth.model.defect import Defect
from skillsleuth.model.scripts import Scripts
from skillsleuth.model.turn import Location
from skillsleuth.model.variables import Variables

DEFAULT_APPLICATION_ID = "amzn1.ask.skill.00000000-0000-4000-8000-000000000000"


class Runtime(StrEnum):
    NODE = "node"
    PYTHON = "python"
    PROGRAM = "program"  # whatever --command starts


class Calling(StrEnum):
    """How the entry takes a request."""

    LAMBDA = "lambda"  # (event, context), where the event is Alexa's request
    GATEWAY = "gateway"  # the same, with an HTTP event whose `body` is the request, as on Netlify
    AZURE = "azure"  # an Azure function with an HTTP trigger
    WEB = "web"  # a web app, a function of an HTTP request, or a program that listens


@dataclass(frozen=True, slots=True)
class Import:
    """A package that the source names. It is not `needed` if the code can do without it."""

    location: Location
    needed: bool = True


@dataclass(frozen=True, slots=True)
class Deployment:
    """What a project's deploy files say of its function. Any of it may be missing or out of date.

    `runtime` is Lambda's name, such as nodejs18.x. `layers` are folders of the project, each of
    which Lambda would unpack into /opt. `is_bundled` means that a bundler packs whatever is
    imported, development packages included. `is_hosted` means that Alexa hosts the skill, or that
    nothing says how else it is deployed.
    """

    runtime: str = ""
    runtime_location: Location | None = None
    is_hosted: bool = False
    is_bundled: bool = False
    memory_mb: int | None = None
    variables: Mapping[str, str] = field(default_factory=dict)
    tables: tuple["SeededTable", ...] = ()
    layers: tuple[Path, ...] = ()
    has_outside_layers: bool = False  # which may hold any package
    installs_afresh: bool = False  # it is known that the package list alone is installed
    runs_npm_ci: bool = False


@dataclass(frozen=True, slots=True)
class SkillCode:
    """`project` holds `root`, the working directory, which holds `entry`.

    In Node, the `function` "default" is the default export, or module.exports itself. Of a web
    server it names the app, or its factory as "create_app()", and is empty if the file is to be
    run as a program. `listed_in` is the folder of the package list, if that is not `root`.
    """

    runtime: Runtime
    project: Path
    root: Path
    entry: Path
    function: str
    deployment: Deployment = Deployment()
    imports: Mapping[str, Import] = field(default_factory=dict)
    variables: Variables = field(default_factory=Variables)
    application_id: str = ""
    calling: Calling = Calling.LAMBDA
    listed_in: Path | None = None
    scripts: Scripts = field(default_factory=Scripts)
    files: tuple[Path, ...] = ()  # the own source files that the entry can import
    notices: tuple[str, ...] = ()
    defects: tuple[Defect, ...] = ()

    @property
    def is_server(self) -> bool:
        return self.calling is Calling.WEB

    @property
    def package_folder(self) -> Path:
        return self.listed_in or self.root


@dataclass(frozen=True, slots=True)
class CannedReply:
    """The answer to requests whose URL matches `url`, in which * stands for anything."""

    url: str
    method: str = "*"
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""
    delay: float = 0.0  # seconds, on the skill's clock


@dataclass(frozen=True, slots=True)
class SeededObject:
    bucket: str
    key: str
    body: bytes


@dataclass(frozen=True, slots=True)
class SeededTable:
    """`key` names the partition key, then the sort key if there is one."""

    name: str
    key: tuple[str, ...] = ("id",)
    items: tuple[Mapping[str, Any], ...] = ()


@dataclass(frozen=True, slots=True)
class Product:
    id: str
    reference_name: str
    name: str
    type: str = "ENTITLEMENT"
    summary: str = ""
    owned: bool = False
    invented: bool = False  # the code asks for it, and nothing defines it
    guessed: bool = False  # nor does the code spell out its name


@dataclass(frozen=True, slots=True)
class Fixtures:
    """What stands in for a skill's back end. In seeded storage, {user} is the user's id."""

    http: tuple[CannedReply, ...] = ()
    access_token: str = ""
    objects: tuple[SeededObject, ...] = ()
    tables: tuple[SeededTable, ...] = ()
    products: tuple[Product, ...] = ()
    # By their name in SSM or Secrets Manager.
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    invents: bool = True  # whether a call that has no canned reply gets an invented one


@dataclass(frozen=True, slots=True)
class ScriptedReply:
    """What to `say` first whenever the skill's prompt contains the words `when`."""

    when: str
    say: str
