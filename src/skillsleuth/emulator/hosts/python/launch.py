"""The command that starts the Python host."""

from skillsleuth.emulator.hosts.cache import PackageCache
from skillsleuth.emulator.hosts.probes.plan import plan_for_python
from skillsleuth.emulator.hosts.python.vendored import vendored_packages
from skillsleuth.emulator.hosts.sandbox import start_of
from skillsleuth.emulator.hosts.skill_copy import HostCommand, SkillCopy


def python_host(copy: SkillCopy, cache: PackageCache) -> HostCommand:
    # The skill's files must not stand in for the host's imports. Older Pythons have no -P.
    arguments = ["-S", "-u", "-c", f"import sys; del sys.path[0]; {start_of('python_host')}"]
    probes = plan_for_python(copy, [each.path for each in vendored_packages(copy.code)])
    return HostCommand(arguments, {"PYTHONHASHSEED": "0"}, copy.entry, probes)
