"""Where the parts of a skill project lie, in the layouts of every ASK CLI and the console."""

import os
import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skillsleuth.files.json_shapes import as_list, as_object, dig
from skillsleuth.files.links import link_outside, refuse_links_outside, within
from skillsleuth.files.structured import read_json
from skillsleuth.files.walking import is_hidden, walk_project
from skillsleuth.listings.early_models import text_files
from skillsleuth.listings.interaction_model import locale_of
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError
from skillsleuth.model.skill import DEFAULT_LOCALE

_PACKAGE_FILES = ("skill.json", "accountLinking.json", "isps")
_LANGUAGE_MODEL = re.compile(rb'"languageModel"')
_EARLY_MODEL = re.compile(rb'(?s)"intents"\s*:\s*\[.*"(?:intent|samples)"\s*:')


@dataclass(frozen=True, slots=True)
class Deployment:
    """What the ASK CLI's own files say. Any of it may be missing or out of date."""

    skill_id: str = ""
    package: str = ""
    code: str = ""
    handler: str = ""


def read_deployment(folder: Path) -> Deployment:
    resources = _profile(folder, "ask-resources.json", "profiles")
    states = _profile(folder, ".ask/ask-states.json", "profiles")
    legacy = _profile(folder, ".ask/config", "deploy_settings")
    function = next(iter(as_list(dig(legacy, "resources.lambda"))), None)
    skill_id = _text(states, "skillId") or _text(resources, "skillId") or _text(legacy, "skill_id")
    handler = _text(resources, "skillInfrastructure.userConfig.handler")
    return Deployment(
        skill_id=skill_id,
        package=_text(resources, "skillMetadata.src"),
        code=_text(resources, "code.default.src"),
        handler=handler or _text(function, "handler"),
    )


def _profile(folder: Path, name: str, key: str) -> Any:
    try:
        data = None if link_outside(folder, folder / name) else read_json(folder / name)
    except InputError:  # these files are only hints
        return None
    profiles = as_object(dig(data, key))
    return profiles.get("default") or next(iter(profiles.values()), None)


def _text(data: Any, path: str) -> str:
    found = dig(data, path)
    return found.replace("\\", "/") if isinstance(found, str) else ""


def package_folders(folder: Path, deployment: Deployment) -> list[Path]:
    """The folders that may hold the manifest and the models, likeliest first."""
    candidates = [folder / "skill-package", folder]
    if deployment.package and (declared := within(folder, deployment.package)):
        candidates.insert(0, folder / declared.relative_to(folder.resolve()))
    packages = [candidate for candidate in candidates if candidate.is_dir()]
    for package in packages:
        refuse_links_outside(folder, package, *(package / name for name in _PACKAGE_FILES))
        refuse_links_outside(folder, *package.glob("isps/**/*.json"))
    return packages


def find_models(folder: Path, packages: list[Path]) -> dict[str, Path]:
    """The interaction model of each locale."""
    models = _locate_models(folder, packages)
    for model in models.values():
        refuse_links_outside(folder, model)
        is_early = model.is_file() and _begins_with(model, _EARLY_MODEL)
        if is_early and not _begins_with(model, _LANGUAGE_MODEL):
            refuse_links_outside(folder, *text_files(model.parent))
    return models


def _locate_models(folder: Path, packages: list[Path]) -> dict[str, Path]:
    usual = [p / place for p in packages for place in ("interactionModels/custom", "models", "")]
    for place in usual:
        if models := _models_among(sorted(place.glob("*.json"))):
            return models
    files = [path for path in project_files(folder) if path.suffix == ".json"]
    elsewhere = [path for path in files if _begins_with(path, _LANGUAGE_MODEL)]
    elsewhere = elsewhere or [path for path in files if _begins_with(path, _EARLY_MODEL)]
    places = sorted({path.parent.relative_to(folder).as_posix() for path in elsewhere})
    if len(places) > 1:
        raise InputError(
            f"{folder}: interaction models lie in several folders ({', '.join(places[:5])}); "
            "give the folder of one skill"
        )
    if not elsewhere:
        raise InputError(
            f"{folder}: no interaction model. Expected a file such as en-US.json in "
            "skill-package/interactionModels/custom/ or models/; the JSON Editor of the "
            "developer console exports it"
        )
    return _models_among(elsewhere) or {DEFAULT_LOCALE: elsewhere[0]}


def _models_among(files: list[Path]) -> dict[str, Path]:
    return {locale: path for path in files if (locale := locale_of(path.stem))}


def _begins_with(path: Path, sign: re.Pattern[bytes]) -> bool:
    try:
        with path.open("rb") as file:
            return bool(sign.search(file.read(4096).replace(b"\0", b"")))
    except OSError:
        return False


def project_files(folder: Path) -> Iterator[Path]:
    """The project's own files, in a fixed order, without installed packages or links."""

    def skips(inner: Path) -> bool:
        too_deep = len(inner.parts) - len(folder.parts) > limits.MAX_PROJECT_DEPTH
        return too_deep or is_hidden(inner) or os.path.exists(inner / "pyvenv.cfg")  # noqa: PTH110

    return filter(_is_plain_file, walk_project(folder, skips))


def _is_plain_file(path: Path) -> bool:
    try:
        return stat.S_ISREG(path.lstat().st_mode)
    except OSError:  # its folder can be listed, but not entered
        return False
