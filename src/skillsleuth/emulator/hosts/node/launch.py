"""The command that starts the Node host."""

import json

from skillsleuth.emulator.hosts.cache import PackageCache
from skillsleuth.emulator.hosts.node.linking import link_packages
from skillsleuth.emulator.hosts.node.typescript import build
from skillsleuth.emulator.hosts.probes.plan import plan_for_node
from skillsleuth.emulator.hosts.sandbox import HOSTS
from skillsleuth.emulator.hosts.skill_copy import HostCommand, SkillCopy
from skillsleuth.model import limits


def node_host(copy: SkillCopy, cache: PackageCache) -> HostCommand:
    shared = link_packages(copy)
    built = build(copy, cache)
    # Lambda has the code's folder on the path, and that may be the entry's.
    path = dict.fromkeys((shared, copy.root, built.entry.parent))
    memory = limits.SKILL_MEMORY_BYTES // limits.MB // 2
    options = [f"--max-old-space-size={memory}", "--no-warnings"]
    version = copy.interpreter.version
    if version < (21, 0):
        # These optimise code very soon, and a turn's end waits for that. An audit is too short.
        options.append("--interrupt-budget=500000")
    if version >= (17, 0):  # older Nodes had hashes, such as MD4, that now need asking for
        options.append("--openssl-legacy-provider")
    if version < (18, 19) or (19, 0) <= version < (20, 6):  # these have no Module.register
        options += ["--experimental-loader", (HOSTS / "node_host" / "fresh-imports.mjs").as_uri()]
    if copy.code.scripts.compiled:
        options.append("--enable-source-maps")
    if constants := copy.code.scripts.constants:
        file = copy.scratch / "constants.cjs"
        file.write_text(f"Object.assign(globalThis, {json.dumps(constants)});\n")
        options += ["--require", str(file)]
    return HostCommand(
        [*options, str(HOSTS / "node_host" / "main.cjs")],
        {"NODE_PATH": ":".join(map(str, path)), "SKILLSLEUTH_PROJECT": str(copy.scratch / "skill")},
        built.entry,
        plan_for_node(copy, built.made, built.entry),
        built.notices,
        built.defects,
    )
