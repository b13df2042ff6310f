"""The one skill that a folder stands for."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from os.path import commonpath
from pathlib import Path

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.files.walking import project_files
from skillsleuth.language.text import first_few
from skillsleuth.listings.config import CONFIG_NAME
from skillsleuth.listings.discovery.places import is_named_as_a_model, layout_at
from skillsleuth.listings.discovery.skills import Found, Survey
from skillsleuth.listings.documents.document import Source, at_hand, open_ended
from skillsleuth.listings.documents.reading import YAML_SUFFIXES
from skillsleuth.listings.documents.sniffing import beginning_of
from skillsleuth.listings.frameworks.ask import ask_layout
from skillsleuth.listings.frameworks.code_fit import model_in
from skillsleuth.listings.frameworks.files import (
    looks_like_manifest,
    manifest_source,
    models_named_by_locale,
)
from skillsleuth.listings.frameworks.generated import why_unbuilt
from skillsleuth.listings.frameworks.layout import Layout
from skillsleuth.listings.frameworks.names import is_aside, locale_in, stage_order
from skillsleuth.listings.frameworks.serverless_skills import serverless_layout
from skillsleuth.listings.skill_package.interaction_model import locale_of
from skillsleuth.listings.skill_package.manifest import Manifest
from skillsleuth.listings.store.locales import choose_locale, language_of
from skillsleuth.model.errors import InputError
from skillsleuth.model.skill import locale_order

_MOST_NAMED = 10
_NO_MODEL = (
    "no interaction model. Expected a file such as en-US.json in "
    "skill-package/interactionModels/custom/ or models/; the JSON Editor of the developer console "
    "exports it"
)


def find_layout(project: Path) -> Layout:
    """Each of its models goes by a locale. If it has none, it has a listing to judge."""
    layout, scope = layout_at(project, project), project
    if not layout.models:
        layout, scope = _searched(project, layout)
    if not layout.manifest:
        layout = _with_manifest(layout, scope, project)
    return replace(layout, models=_by_locale(layout.models, layout.manifest))


def _searched(project: Path, top: Layout) -> tuple[Layout, Path]:
    """Also the folder within which all belongs to this skill."""
    survey = Survey(project)
    every = survey.skills()
    skills = [skill for skill in every if not skill.is_aside] or every
    skills = [
        skill for skill in skills if skill.home == project and skill.place.layout.manifest
    ] or skills
    if len(skills) > 1:
        raise InputError(
            f"{project}: it holds {len(skills)} skills, in "
            f"{_some((skill.folder for skill in skills), project)}; give the folder of one skill, "
            "or audit them all with `skillsleuth crawl`"
        )
    if skills:
        return _of(skills[0], every, project), skills[0].folder
    named = (file for file in project.glob("*.json") if locale_in(file.stem[:2]))
    if broken := models_named_by_locale(named, project):
        return replace(top, models=broken), project
    if survey.search.refusals:
        raise survey.search.refusals[0]
    return _listing_alone(survey, top), project


def _of(skill: Found, every: list[Found], project: Path) -> Layout:
    """What the models' own folder lacks may lie further up."""
    place, layout = skill.place, skill.place.layout
    for folder in (place.folder, *place.folder.parents):
        if folder.is_relative_to(skill.folder):
            above = ask_layout(folder, project)
            is_one = above.manifest and (
                looks_like_manifest(above.manifest.file) or not place.is_loose
            )
            layout = replace(
                layout,
                manifest=layout.manifest or (above.manifest if is_one else None),
                packages=(*layout.packages, *above.packages),
                skill_id=layout.skill_id or above.skill_id,
            )
    others = [*skill.copies, *(other.place for other in every if other is not skill)]
    passed = [*place.others, *(other.sources[0].file for other in others)]
    notices = list(layout.notices)
    if passed:
        chosen = _some((source.file for source in place.sources), project)
        notices.append(f"Of several models, {chosen} was read, and not {_some(passed, project)}.")
    if skill.home != project and (own := skill.home / CONFIG_NAME).is_file():
        notices.append(f"{_some([own], project)} was not read: audit its folder to have it apply.")
    home = layout.home if layout.home != place.folder else skill.home
    return replace(layout, home=home, notices=tuple(notices))


def _with_manifest(layout: Layout, scope: Path, project: Path) -> Layout:
    """One in serverless.yml, or else the nearest under any name."""
    with suppress(InputError):  # the models were found without it
        if (inline := serverless_layout(layout.home, project)) and inline.manifest:
            skill_id = layout.skill_id or inline.skill_id
            return replace(layout, manifest=inline.manifest, skill_id=skill_id)
    model = next(iter(layout.models.values())).file

    def shared(file: Path) -> Path:
        return Path(commonpath([file, model]))

    def is_ours(file: Path) -> bool:
        if file.suffix not in (".json", *YAML_SUFFIXES) or file.stem == "serverless":
            return False
        if is_aside(file.relative_to(shared(file))) or not looks_like_manifest(file):
            return False
        return file.parent in model.parents or not layout_at(file.parent, project).models

    def order(file: Path) -> tuple[int, bool, int]:
        is_other_stage = stage_order(file.stem) != stage_order(model.stem)
        return -len(shared(file).parts), is_other_stage, stage_order(file.stem)

    file = min(filter(is_ours, project_files(scope)), key=order, default=None)
    return replace(layout, manifest=manifest_source(file, project)) if file else layout


def _by_locale(models: Mapping[str, Source], manifest: Source | None) -> dict[str, Source]:
    """A model whose file names no locale serves those that the manifest lists in its language."""
    placed = {name: source for name, source in models.items() if locale_of(name)}
    if len(placed) == len(models):
        return placed
    names = Manifest(manifest.read()).locales if manifest else ()
    listed = sorted((name for name in names if locale_of(name) == name), key=locale_order)
    for name in sorted(models.keys() - placed.keys(), reverse=True):
        language = name or _language(models[name], [n for n in listed if n not in placed])
        own = [locale for locale in listed if locale[:2] == language]
        for locale in own or [choose_locale(language, ())]:
            placed.setdefault(locale, models[name])
    return placed


def _language(source: Source, listed: Sequence[str]) -> str:
    model = model_in(source)
    samples = [sample for intent in model.intents for sample in intent.samples] if model else []
    spoken = language_of(samples[:200], "")
    if listed and (len({locale[:2] for locale in listed}) == 1 or not spoken):
        return listed[0][:2]
    return spoken or DEFAULT_LANGUAGE


def _listing_alone(survey: Survey, top: Layout) -> Layout:
    project, files = survey.project, survey.search.files
    folders = dict.fromkeys((project, *(file.parent for file in files)))
    unbuilt = next(filter(None, map(why_unbuilt, folders)), "")
    cause = f"no interaction model: it is {unbuilt}" if unbuilt else _NO_MODEL
    named = (file for file in files if file.suffix == ".json" and is_named_as_a_model(file))
    if not unbuilt and (empty := next((f for f in named if not beginning_of(f).strip()), None)):
        cause = f"no interaction model: {_some([empty], project)} is empty"
    named = (file for file in files if file.stem == "skill" and looks_like_manifest(file))
    own = [file for file in named if not is_aside(file.relative_to(project))]
    source = top.manifest or (manifest_source(own[0], project) if len(own) == 1 else None)
    manifest = Manifest(source.read()) if source else None
    if manifest and manifest.apis and "custom" not in manifest.apis:
        raise InputError(
            f"{project}: no interaction model, and its manifest declares {manifest.apis[0][:40]}. "
            "Only a custom skill has a conversation of its own to audit"
        )
    if not (source and manifest and any(locale_of(name) == name for name in manifest.locales)):
        raise InputError(f"{project}: {cause}")
    if unbuilt:  # the build adds to it
        source = at_hand(replace(source.read(), data=open_ended(source.read().data)))
    return replace(top, manifest=source, no_model=cause)


def _some(paths: Iterable[Path], project: Path) -> str:
    names = list(dict.fromkeys(path.relative_to(project).as_posix() for path in paths))
    return first_few(names, _MOST_NAMED)
