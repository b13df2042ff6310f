"""The layouts of the ASK CLI and the console, which most frameworks' builds have too."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from skillsleuth.corpora import packs
from skillsleuth.listings.documents.document import Source
from skillsleuth.listings.frameworks.code_fit import Code, custom_intents
from skillsleuth.listings.frameworks.files import (
    looks_like_jovo,
    looks_like_manifest,
    looks_like_model,
    manifest_source,
    models_named_by_locale,
)
from skillsleuth.listings.frameworks.layout import Layout, package_folders
from skillsleuth.listings.skill_package.ask_cli import read_ask_profile
from skillsleuth.model.errors import InputError

_CUSTOM = "interactionModels/custom"


def ask_layout(folder: Path, project: Path) -> Layout:
    """It may have no models. Outside their usual folders, en-US.json may well be translations."""
    profile = read_ask_profile(folder)
    packages = package_folders(project, folder, profile.package)
    manifest = _manifest(packages, project)
    layouts = (
        Layout(folder, models, manifest, packages, bool(place and manifest), profile.skill_id)
        for place, models in _models(packages, project, is_top=folder == project)
    )
    if first := next(layouts, None):
        return _past_a_scaffold(first, layouts, project)
    return Layout(folder, {}, manifest, packages, skill_id=profile.skill_id)


def _models(
    packages: tuple[Path, ...], project: Path, *, is_top: bool
) -> Iterator[tuple[str, Mapping[str, Source]]]:
    for package in packages:
        for place in (_CUSTOM, "models", ""):
            files = (
                file
                for file in (package / place).glob("*.json")
                if place or file.stem[:2].lower() in packs.languages()
            )
            models = models_named_by_locale(files, project)
            is_usual = place == _CUSTOM or (place and is_top)
            if models and (is_usual or any(looks_like_model(m.file) for m in models.values())):
                yield place, models


def _past_a_scaffold(first: Layout, others: Iterator[Layout], project: Path) -> Layout:
    """A template's model is often left beside the real one. The code names none of its intents."""
    code, sources = Code(first.home), list(first.models.values())
    with suppress(InputError):  # what lies in another place is no reason to refuse the first
        for other in others:
            own = list(other.models.values())
            is_unused = code.fit(sources) == -len(custom_intents(sources)) < 0
            if is_unused and not any(looks_like_jovo(s.file) for s in own) and code.fit(own) > 0:
                read, left = (os.path.relpath(each[0].file, project) for each in (own, sources))
                notice = f"{read} was read, as the code names none of the intents of {left}."
                return replace(other, is_deployed_whole=False, notices=(notice,))
    return first


def _manifest(packages: tuple[Path, ...], project: Path) -> Source | None:
    for path in (package / "skill.json" for package in packages):
        # An exported model is often saved under that name.
        if os.path.isfile(path) and (looks_like_manifest(path) or not looks_like_model(path)):  # noqa: PTH113
            return manifest_source(path, project)
    return None
