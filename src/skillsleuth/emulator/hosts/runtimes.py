"""What differs between the languages that a skill is written in. Each is in both tables."""

from collections.abc import Callable
from dataclasses import dataclass

from skillsleuth.emulator.hosts.cache import PackageCache, Packages
from skillsleuth.emulator.hosts.excuses import ExcuseFinder
from skillsleuth.emulator.hosts.node.interpreter import Node
from skillsleuth.emulator.hosts.python.interpreter import Python
from skillsleuth.emulator.hosts.skill_copy import HostCommand, Interpreter, SkillCopy
from skillsleuth.emulator.hosts.versions.language import Language
from skillsleuth.model.project import Runtime, SkillCode


@dataclass(frozen=True, slots=True)
class RuntimeSupport:
    packages: Callable[[SkillCode, Interpreter, PackageCache], Packages]
    host_command: Callable[[SkillCopy, PackageCache], HostCommand]
    excuses: type[ExcuseFinder]


LANGUAGES: dict[Runtime, Language] = {Runtime.NODE: Node(), Runtime.PYTHON: Python()}


def _node() -> RuntimeSupport:
    from skillsleuth.emulator.hosts.node.excuses import NodeExcuses
    from skillsleuth.emulator.hosts.node.launch import node_host
    from skillsleuth.emulator.hosts.node.packages import provide_node_packages

    return RuntimeSupport(provide_node_packages, node_host, NodeExcuses)


def _python() -> RuntimeSupport:
    from skillsleuth.emulator.hosts.python.excuses import PythonExcuses
    from skillsleuth.emulator.hosts.python.launch import python_host
    from skillsleuth.emulator.hosts.python.packages import provide_python_packages

    return RuntimeSupport(provide_python_packages, python_host, PythonExcuses)


# Functions, so that only the language in use is imported.
RUNTIMES = {Runtime.NODE: _node, Runtime.PYTHON: _python}
