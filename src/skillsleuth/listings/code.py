"""Finding a skill's handler, and reading off its source what it needs to run."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NoReturn

from skillsleuth.files.links import refuse_links_outside, within
from skillsleuth.files.text import decode, read_bytes, text_if_readable
from skillsleuth.listings.layout import project_files
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError
from skillsleuth.model.project import Runtime, SkillCode

_SUFFIXES = (".js", ".mjs", ".cjs", ".py", ".ts", ".mts", ".cts")
_SHARED_LINES = 0.9
_PACKAGE_LISTS = {
    Runtime.NODE: ("package.json",),
    Runtime.PYTHON: ("requirements.txt", "pyproject.toml"),
}
_USUAL_FOLDERS = ("lambda/custom", "lambda", "lambda/py", "lambda/src", "src", ".")
_USUAL_NAMES = ("index", "lambda_function", "handler", "main", "app", "skill")
_UNLIKELY = re.compile(r"(^|[/._-])(tests?|spec|template|debugger|examples?|old|backup)([/._-]|$)")

_EXPORTS = {
    Runtime.NODE: (
        r"\bexports\.(\w*[hH]andler)\s*=",
        r"\bexport\s+(?:const|let|var|function|async function)\s+(handler|lambdaHandler)\b",
        r"\bexports\[['\"](\w*[hH]andler)['\"]\]\s*=",
        r"\bexports\.(\w+)\s*=\s*(?:Alexa\.SkillBuilders|skillBuilder\b)",
        r"(?:\bexport|\bmodule\.exports\s*=)\s*\{[^{}]{0,500}\b(handler)\b",
    ),
    Runtime.PYTHON: (
        r"(?m)^(\w+)\s*=\s*[\w.()]+\.lambda_handler\(\)",
        r"(?m)^def\s+(\w*handler)\s*\(",
        r"(?m)^(lambda_handler|handler)\s*=",
    ),
}
_IMPORT = {
    Runtime.NODE: re.compile(
        r"\b(?:require\s*\(|from|import(?:\s*\()?)\s*['\"]((?:@[\w.-]+/)?\w[\w.-]*)"
    ),
    Runtime.PYTHON: re.compile(r"(?m)^[ \t]*(?:from|import)[ \t]+(\w+)"),
}
_TESTS = re.compile(r"^_*(tests?|spec|gulpfile|gruntfile|webpack)[/._]|\.(test|spec)\.")
_VARIABLE = re.compile(
    r"(?:process\.env(?:\.|\[['\"])|(?:environ\[|environ\.get\(|getenv\()['\"])(\w+)"
)
_DESTRUCTURED = re.compile(r"\{([\w\s,:]{1,500})\}\s*=\s*process\.env\b")
_TESTED_BEFORE = re.compile(r"(?:\bif\b[ (]*|!|&& |\|\| )(?:os\.)?$")
_DEFAULT_AFTER = re.compile(r"['\"\])]*\s*(?:\|\||\?|&&|[=!]=|\bor\b)|['\"]\s*,")
_COMMENT = re.compile(r"(?m)^[ \t]*(?://|#|/?\*).*$")
_SKILL_ID = r"(amzn1\.(?:ask\.skill|echo-sdk-ams\.app)\.[^'\"`\s]*)"
_NAMED_ID = r"(?i:(?:skill|app|application)_?id)['\"]?[^\w'\"`\n]{1,12}"
# Likeliest first. The last is for a template's placeholder, which is checked all the same.
_IDS_IN_CODE = (f"{_NAMED_ID}['\"`]{_SKILL_ID}", f"['\"`]{_SKILL_ID}")
_PLACEHOLDER_ID = (
    r"(?:withSkillId\(|\b(?:APP_ID|SKILL_ID|\w+\.appId|\w+\.skill_id) ?= ?)['\"]([^'\"\n]+)"
)


def find_code(project: Path, *, handler: str, folders: Sequence[str], hint: str) -> SkillCode:
    """`handler` is the user's choice. `folders` and `hint` are what the deployment files say."""
    project = project.resolve()
    places = [place for name in (*folders, *_USUAL_FOLDERS) if (place := within(project, name))]
    sources = [path for path in project_files(project) if _is_source(path)]
    if handler:
        found = _named_handler(handler, [project, *places], project)
        if found is None:
            refuse_links_outside(project, *_handler_files(handler, [project, *places], project))
            raise InputError(
                f"{project}: no file matches the handler {handler}. Give FILE.FUNCTION, relative "
                "to the skill's folder, such as lambda/index.handler"
            )
    else:
        found = _named_handler(hint, places, project) or _likeliest(sources, places, project)
        if found is None:
            _explain_no_handler(project, (*folders, *_USUAL_FOLDERS), sources)
    entry, function = found
    runtime = _runtime(entry)
    root = _root(entry, runtime, project)
    own = [path for path in sources if path.is_relative_to(root) and _runtime(path) is runtime]
    text = _joined(_source_text(path) for path in own if path == entry or not _is_test(path, root))
    entry_text = _COMMENT.sub("", decode(read_bytes(entry)))
    variables, required = _variables(text)
    return SkillCode(
        runtime=runtime,
        project=project,
        root=root,
        entry=entry,
        function=function,
        imports=frozenset(
            [*_IMPORT[runtime].findall(text), *re.findall(r"botocore\.vendored", text)]
        ),
        variables=variables,
        required_variables=required,
        application_id=_checked_id(f"{entry_text}\n{text}", root, project),
    )


def _joined(texts: Iterable[str]) -> str:
    kept, room = [], limits.MAX_ALL_SOURCE_BYTES
    for text in texts:
        if (room := room - len(text)) < 0:
            break
        kept.append(text)
    return "\n".join(kept)


def _variables(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """Those that the code reads, and those of them that it cannot do without."""
    listed = (item for names in _DESTRUCTURED.findall(text) for item in names.split(","))
    read = {name for item in listed if (name := item.partition(":")[0].strip())}
    optional = set()
    for use in _VARIABLE.finditer(text):
        read.add(use[1])
        before = text[max(use.start() - 12, 0) : use.start()]
        if _TESTED_BEFORE.search(before) or _DEFAULT_AFTER.match(text, use.end()):
            optional.add(use[1])
    return frozenset(read), frozenset(read - optional)


def _checked_id(text: str, root: Path, project: Path) -> str:
    def settings() -> str:
        files = [path for path in project_files(root) if path.suffix == ".json"]
        files = [path for path in files if not _is_test(path, root)]
        files += filter(None, [within(project, str(root / ".env"))])
        small = (path for path in files if path.is_file() and path.stat().st_size < 20_000)
        return _joined(map(text_if_readable, small))

    found = next(filter(None, (re.search(pattern, text) for pattern in _IDS_IN_CODE)), None)
    found = found or re.search(_SKILL_ID, settings()) or re.search(_PLACEHOLDER_ID, text)
    return found[1] if found else ""


def have_same_code(one: Path, other: Path) -> bool:
    """But for a few lines, as two checkouts of one project have."""
    ours, theirs = (
        {
            line.strip()
            for path in filter(_is_source, project_files(project.resolve()))
            for line in _source_text(path).splitlines()
        }
        for project in (one, other)
    )
    return len(ours & theirs) >= _SHARED_LINES * len(ours | theirs)


def _is_source(path: Path) -> bool:
    is_code = path.suffix in _SUFFIXES and not path.name.endswith(".d.ts")
    return is_code and path.stat().st_size <= limits.MAX_SOURCE_BYTES


def _is_test(path: Path, root: Path) -> bool:
    return bool(_TESTS.search(path.relative_to(root).as_posix().lower()))


def _source_text(path: Path) -> str:
    return _COMMENT.sub("", text_if_readable(path))


def _runtime(path: Path) -> Runtime:
    return Runtime.PYTHON if path.suffix == ".py" else Runtime.NODE


def _exported_handler(path: Path) -> str | None:
    text = _source_text(path)
    for pattern in _EXPORTS[_runtime(path)]:
        if names := re.findall(pattern, text):
            return str(next((n for n in names if n in ("handler", "lambda_handler")), names[0]))
    return None


def _named_handler(name: str, places: Iterable[Path], project: Path) -> tuple[Path, str] | None:
    for file in _handler_files(name, places, project):
        if (path := within(project, str(file))) and path.is_file():
            return path, _split_handler(name)[1] or _exported_handler(path) or "handler"
    return None


def _split_handler(name: str) -> tuple[str, str]:
    """Takes Lambda's FILE.FUNCTION, FILE.js:FUNCTION, or a file alone."""
    file, _, function = name.replace("\\", "/").partition(":")
    if not function and not file.endswith(_SUFFIXES):
        file, _, function = file.rpartition(".")
    return file, function


def _handler_files(name: str, places: Iterable[Path], project: Path) -> list[Path]:
    file, _ = _split_handler(name)
    stems = (file, file.replace(".", "/").lstrip("/")) if file else ()
    names = [file] if file.endswith(_SUFFIXES) else [s + end for s in stems for end in _SUFFIXES]
    return _existing(project, (place / name for place in places for name in names))


def _existing(project: Path, paths: Iterable[Path]) -> list[Path]:
    """Those that are written as lying in the project, wherever their links lead."""
    plain = (Path(os.path.normpath(path)) for path in paths)
    return [path for path in plain if path.is_relative_to(project) and os.path.lexists(path)]


def _likeliest(sources: list[Path], places: list[Path], project: Path) -> tuple[Path, str] | None:
    def unlikeliness(path: Path) -> tuple[bool, int, int, int]:
        return (
            bool(_UNLIKELY.search(path.relative_to(project).as_posix().lower())),
            places.index(path.parent) if path.parent in places else len(places),
            _USUAL_NAMES.index(path.stem) if path.stem in _USUAL_NAMES else len(_USUAL_NAMES),
            len(path.parts),
        )

    for path in sorted(sources, key=unlikeliness):
        if function := _exported_handler(path):
            return path, function
    return None


def _explain_no_handler(project: Path, folders: Sequence[str], sources: list[Path]) -> NoReturn:
    places = _existing(project, (project / name for name in folders))
    files = (
        place / f"{name}{end}" for place in places for name in _USUAL_NAMES for end in _SUFFIXES
    )
    refuse_links_outside(project, *places, *_existing(project, files))
    for path in sources:
        read_bytes(path)  # one that cannot be read may be the handler's
    raise InputError(
        f"{project}: no Python or Node handler found. Name it with --handler FILE.FUNCTION, or "
        "run the skill as a web service and pass --via endpoint --url URL"
    )


def _root(entry: Path, runtime: Runtime, project: Path) -> Path:
    for folder in entry.parents:
        if any(os.path.lexists(folder / name) for name in _PACKAGE_LISTS[runtime]):
            return folder
        if folder == project:
            break
    return entry.parent
