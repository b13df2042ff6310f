"""Which of a skill's files get probes, and which of those count before they are seen to run."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from skillsleuth.corpora import load
from skillsleuth.emulator.hosts.skill_copy import ProbedFile, ProbePlan, SkillCopy
from skillsleuth.files.text import read_bytes
from skillsleuth.files.walking import project_files
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError
from skillsleuth.model.project import SkillCode

_SCRIPTS = (".js", ".cjs", ".mjs")
# An import by a name that is worked out, which may tell the folder.
_COMPUTED = re.compile(r"""\b(?:require|import)\((?!\s*['"][^'"\n]*['"]\s*\)).{0,200}""")


def plan_for_python(copy: SkillCopy, vendored: Sequence[Path]) -> ProbePlan:
    """The host puts the probes in, since only its Python may know the skill's syntax."""
    project = copy.code.project
    named, spare = _own_files(copy.code, (".py",), set(vendored))
    large = {n for n in (*named, *spare) if (project / n).stat().st_size > limits.MAX_SOURCE_BYTES}
    unmeasured = {n: f"is over {limits.MAX_SOURCE_BYTES >> 20} MB" for n in named if n in large}
    named, spare = ([name for name in names if name not in large] for names in (named, spare))
    return ProbePlan(
        {"named": named, "spare": spare}, modules=frozenset({*named, *spare}), unmeasured=unmeasured
    )


def plan_for_node(copy: SkillCopy, made: Mapping[str, str], entry: Path) -> ProbePlan:
    """`made` gives the output of each file that was compiled here.

    The files with probes in are written now, before any of the skill's code can move a link.
    """
    from skillsleuth.emulator.hosts.probes.scripts import Script, UnmeasurableError, sign

    project, code = copy.scratch / "skill", copy.code
    named, spare = _own_files(code, (*_SCRIPTS, ".ts", ".mts", ".cts"))
    rebuilt = {file.relative_to(code.project).as_posix() for file in code.scripts.outputs}
    files: list[ProbedFile] = []
    unmeasured: dict[str, str] = {}
    count, has_modules, computed = 0, False, set[str]()
    room = limits.MAX_SPARE_SOURCE_BYTES // (1 if code.scripts.is_open else 16)
    folders = {Path(name).parent for name in named}
    for source in (*named, *spare):
        name, is_spare = made.get(source, source), source not in named
        if not name.endswith(_SCRIPTS) or (source in rebuilt and source not in made):
            continue
        if (folder := Path(source).parent) not in folders and folder.name in computed:
            is_spare = False
        text = _text_of(project / name, room if is_spare else limits.MAX_FILE_BYTES)
        room -= len(text) * is_spare
        is_central = project / name == entry or bool(sign("handlers").search(text))
        if not text or (not is_central and sign("library").search(text)):
            continue
        try:
            script = Script(project / name, text.encode(), project, is_made_here=source in made)
        except UnmeasurableError as error:
            if not is_spare and is_central:
                return ProbePlan({"count": 0}, unmeasured={source: str(error)}, is_measured=False)
            unmeasured |= {} if is_spare else {source: str(error)}
            continue
        target = copy.scratch / "probed" / f"{name}.probed"
        target.parent.mkdir(parents=True, exist_ok=True)
        probed = script.probed(count).decode()
        target.write_text(
            json.dumps({"plain": text, "probed": probed, "isModule": script.is_module})
        )
        files.append(ProbedFile(name, list(script.marks.values()), is_spare))
        count += len(script.marks)
        has_modules |= script.is_module and not is_spare
        if source in named:
            computed.update(re.findall(r"[\w.-]+", " ".join(_COMPUTED.findall(text))))
    return ProbePlan({"count": count, "hasModules": has_modules}, files, unmeasured=unmeasured)


def _own_files(
    code: SkillCode, suffixes: Collection[str], vendored: Collection[Path] = ()
) -> tuple[list[str], list[str]]:
    """Those that the entry names, at whatever remove, and the others that it may load."""
    is_foreign, is_tool = (load.pattern("code/probes", key).search for key in ("foreign", "tools"))
    named: list[str] = []
    spare: list[str] = []
    others = (file for file in project_files(code.root) if file.suffix in suffixes)
    for file, is_named in (dict.fromkeys(others, False) | dict.fromkeys(code.files, True)).items():
        name = file.relative_to(code.project).as_posix()
        below = file.relative_to(code.root).as_posix() if file.is_relative_to(code.root) else name
        is_vendored = any(path in vendored for path in (file, *file.parents))
        if file == code.entry:
            named.append(name)
        elif not (is_vendored or is_foreign(below)) and (is_named or not is_tool(below)):
            (named if is_named and not is_tool(below) else spare).append(name)
    return named, spare


def _text_of(file: Path, most_bytes: int) -> str:
    """As Node reads it."""
    try:
        content = read_bytes(file) if file.stat().st_size <= most_bytes else b""
    except (InputError, OSError):
        return ""
    return content.decode(errors="replace").removeprefix("\ufeff")
