"""A scratch copy of a skill with its packages in place, and the command that hosts it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from skillsleuth.emulator.hosts.cache import PackageCache, Packages
from skillsleuth.emulator.hosts.copying import Withheld, copy_project
from skillsleuth.emulator.hosts.example_files import supply_example_files
from skillsleuth.emulator.hosts.excuses import ExcuseFinder
from skillsleuth.emulator.hosts.on_lambda.layers import (
    aliases_in,
    lay_out_opt,
    layers_in,
    python_paths,
)
from skillsleuth.emulator.hosts.on_lambda.variables import basic_variables, lambda_variables
from skillsleuth.emulator.hosts.on_lambda.view import lay_out_view
from skillsleuth.emulator.hosts.runtimes import LANGUAGES, RUNTIMES
from skillsleuth.emulator.hosts.sandbox import HOSTS, Sandbox, confine, sandbox_in_force
from skillsleuth.emulator.hosts.skill_copy import Interpreter, ProbePlan, SkillCopy
from skillsleuth.emulator.hosts.versions.choice import choose, differs
from skillsleuth.emulator.hosts.versions.language import dotted
from skillsleuth.files.walking import SKIPPED_FOLDERS
from skillsleuth.model import limits
from skillsleuth.model.defect import Defect
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.project import Calling, Runtime, SkillCode

_NOT_COPIED = SKIPPED_FOLDERS - {"site-packages"}  # a skill may import from one of its own
_NAMED_IN_NOTICES = 8


@dataclass(frozen=True, slots=True)
class Order:
    """What a workspace is made from, so that it can be made again for another version."""

    code: SkillCode
    cache: PackageCache
    variables: Mapping[str, str] = field(repr=False)


@dataclass(frozen=True, slots=True)
class Workspace:
    """`env` starts the process. The skill's own variables travel in `handler`, over the channel,
    so that one such as LD_PRELOAD cannot act on the programs that build the sandbox.
    """

    order: Order
    interpreter: Interpreter
    packages: Packages
    command: list[str]
    env: Mapping[str, str]
    project: Path
    folder: Path
    handler: Mapping[str, Any]
    excuses: ExcuseFinder
    notices: tuple[str, ...]
    defects: tuple[Defect, ...]
    probes: ProbePlan


def prepare_workspace(
    code: SkillCode, scratch: Path, cache: PackageCache, variables: Mapping[str, str]
) -> Workspace:
    runtime, order = RUNTIMES[code.runtime](), Order(code, cache, variables)
    interpreter = choose(LANGUAGES[code.runtime], code, cache)
    try:
        packages = runtime.packages(code, interpreter, cache)
    except UnreachableError as error:
        # Wheels are made for one version, so there may be some for another.
        python = LANGUAGES[Runtime.PYTHON]
        default = python.default()
        if code.runtime is not Runtime.PYTHON or interpreter.version == default.version:
            raise
        why = f"on {python.named(interpreter.version)}, {error}"
        interpreter = replace(default, notices=(differs(python, code, default, why),))
        packages = runtime.packages(code, interpreter, cache)
    return _workspace(order, interpreter, packages, scratch)


def workspace_on(interpreter: Interpreter, order: Order, scratch: Path) -> Workspace:
    packages = RUNTIMES[order.code.runtime]().packages(order.code, interpreter, order.cache)
    return _workspace(order, interpreter, packages, scratch)


def _workspace(
    order: Order, interpreter: Interpreter, packages: Packages, scratch: Path
) -> Workspace:
    code, variables, runtime = order.code, order.variables, RUNTIMES[order.code.runtime]()
    project = scratch / "skill"
    try:
        withheld = copy_project(code.project, project, skipped=_NOT_COPIED)
    except (OSError, RecursionError) as error:
        raise UnreachableError(f"could not copy {code.project}: {error!s:.300}") from error
    withheld += packages.withheld
    supplied = supply_example_files(code, project, variables)
    root = project / code.root.relative_to(code.project)
    entry = project / code.entry.relative_to(code.project)
    for file in withheld:
        if entry.is_relative_to(project / file.path):
            raise UnreachableError(f"the skill's code does not load: {file}")
    env = basic_variables(scratch, interpreter.program.parent) | _on_lambda(code, root, interpreter)
    readable = [HOSTS, *packages.folders, *interpreter.installation]
    copy = SkillCopy(code, scratch, root, entry, interpreter, packages, withheld, readable, env)
    host = runtime.host_command(copy, order.cache)
    env |= host.env
    layers, aliases = layers_in(project, code), {}
    if layers:  # after the host's command, which puts their packages in place
        opt = lay_out_opt(scratch, layers, code.runtime)
        aliases = aliases_in(opt, [scratch, *readable])
        env |= {"SKILLSLEUTH_OPT": str(opt), "PATH": f"{env['PATH']}:{opt}/bin"}
    in_layers = python_paths(layers) if code.runtime is Runtime.PYTHON else []
    needs_view = sandbox_in_force() is Sandbox.LANDLOCK
    handler = {
        "probes": host.probes.for_host,
        "project": str(project),
        "entry": str(host.entry),
        "function": code.function,
        "calling": code.calling.value,
        "packages": [str(folder) for folder in (*in_layers, *packages.folders)],
        "variables": dict(variables),
        "imports": sorted(code.imports),
        "lambda": _rules(code),
        "view": lay_out_view(scratch, readable, root) if needs_view else None,
        **packages.for_host,
    }
    command = [str(interpreter.program), *host.arguments]
    return Workspace(
        order,
        interpreter,
        packages,
        confine(command, readable=readable, writable=scratch, task=root, aliases=aliases),
        env,
        project,
        root,
        handler,
        runtime.excuses(code, project, packages.folders, withheld, variables),
        (*interpreter.notices, *packages.notices, *host.notices, *supplied, *_describe(withheld)),
        (*code.defects, *interpreter.defects, *packages.defects, *host.defects),
        host.probes,
    )


def _on_lambda(code: SkillCode, root: Path, interpreter: Interpreter) -> dict[str, str]:
    """Not for a web server, since many a one does not listen where it sees these."""
    if code.calling not in (Calling.LAMBDA, Calling.GATEWAY):
        return {}
    language = LANGUAGES[code.runtime]
    return lambda_variables(
        root,
        handler=f"{code.entry.relative_to(code.root).with_suffix('')}.{code.function}",
        runtime=language.lambda_name.format(dotted(language.release_of(interpreter))),
        memory_mb=code.deployment.memory_mb,
    )


def _rules(code: SkillCode) -> dict[str, int]:
    """A handler is called by the rules of the declared version, whichever one runs it."""
    declared = LANGUAGES[code.runtime].declared(code)
    version = declared[0] if declared and code.calling is Calling.LAMBDA else 0
    return {"version": version, "milliseconds": round(limits.ANSWER_SECONDS * 1000)}


def _describe(withheld: list[Withheld]) -> tuple[str, ...]:
    notices = [f"Left out of the skill's copy: {file}." for file in withheld[:_NAMED_IN_NOTICES]]
    if more := len(withheld) - len(notices):
        notices.append(f"Left out of the skill's copy: {more:,} more such files.")
    return tuple(notices)
