"""A Jovo project, of versions 1 to 4: its own models, its configuration, and what it has built."""

import re
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache, partial
from pathlib import Path
from typing import Any

from skillsleuth.files.json_shapes import as_list, as_object, dig
from skillsleuth.files.links import refuse_links_outside, within
from skillsleuth.listings.documents.document import (
    UNKNOWN,
    Document,
    Source,
    known,
    merged,
    open_ended,
)
from skillsleuth.listings.documents.reading import read_document
from skillsleuth.listings.documents.sniffing import beginning_of
from skillsleuth.listings.frameworks.ask import ask_layout
from skillsleuth.listings.frameworks.code_fit import Code, model_in
from skillsleuth.listings.frameworks.files import looks_like_jovo, model_source, whole_model
from skillsleuth.listings.frameworks.layout import Layout
from skillsleuth.listings.frameworks.names import stage_order
from skillsleuth.listings.skill_package.interaction_model import locale_of
from skillsleuth.listings.store.locales import alexa_locales
from skillsleuth.model.skill import STORE_ID_PREFIX

_CONFIGURATIONS = ("jovo.project.js", "jovo.project.cjs", "project.js", "app.json")
_IS_JOVOS = re.compile(r"alexaSkill|AlexaCli|ProjectConfig")
_BUILDS = ("platforms/alexaSkill", "{}/platform.alexa", "{}/*/platform.alexa")
_MANIFEST_KEYS = ("skill-package/skill.json", "skill.json")


def jovo_layout(folder: Path, project: Path) -> Layout | None:
    file = next((folder / n for n in _CONFIGURATIONS if _is_configuration(folder / n)), None)
    refuse_links_outside(project, *filter(None, [file]))
    settings = _Settings(read_document(file, project).data if file else {})
    build = _build(folder, project, settings.build_folder)
    files = _model_files(folder, project, settings.models_folder)
    if not (build or any(map(looks_like_jovo, files.values())) or (file and files)):
        return None
    models: dict[str, Source] = {}
    for name, path in sorted(files.items(), key=lambda item: len(item[0])):  # en, and then en-GB
        source = model_source(path, project)
        if changes := settings.changes_to(name):
            source = Source(path, cache(partial(_changed, source, changes, project)))
        built = [locale for locale in (build.models if build else ()) if locale[:2] == name]
        models |= dict.fromkeys(settings.locales_of(name) or built or [name], source)
    layout = replace(build, home=folder) if build else Layout(folder, {})
    if build and _is_ahead(build, models, folder):
        place = next(iter(build.models.values())).file.parent.relative_to(project).as_posix()
        notice = f"The models were read from Jovo's build, in {place}, which fits the code best."
        layout = replace(layout, notices=(notice,) if models else ())
    else:
        layout = replace(layout, models=models, is_deployed_whole=False)
    manifest = _manifest(layout.manifest, file, settings)
    return replace(layout, manifest=manifest, skill_id=settings.skill_id or layout.skill_id)


def _is_configuration(path: Path) -> bool:
    return bool(_IS_JOVOS.search(beginning_of(path, 1 << 16)))


class _Settings:
    """What the configuration spells out, for the stage that goes to the store if it has one."""

    def __init__(self, data: Any) -> None:
        base = as_object(data)
        stages = as_object(base.get("stages"))
        usual = base.get("defaultStage")
        name = min(stages, key=lambda n: (stage_order(n) > 0, n != usual), default="")
        if name != usual and stage_order(name) and self._alexa_in(base):
            name = ""
        stage = as_object(stages.get(name))
        self._all = as_object(merged(base, stage))
        self._alexa = as_object(merged(self._alexa_in(base), self._alexa_in(stage)))
        self.build_folder = self._text("buildDirectory") or "build"
        self.models_folder = (
            self._text("models.directory") or self._text("modelsFolder") or "models"
        )
        skill_id = self._alexa.get("skillId")
        self.skill_id = skill_id if str(skill_id).startswith(STORE_ID_PREFIX) else ""

    @staticmethod
    def _alexa_in(settings: dict[str, Any]) -> dict[str, Any]:
        from skillsleuth.listings.documents.script_values import NEW

        plugins = map(as_object, as_list(settings.get("plugins")))
        plugin = next((p for p in plugins if str(p.get(NEW)).endswith("AlexaCli")), None)
        return plugin or as_object(settings.get("alexaSkill"))

    def _text(self, path: str) -> str:
        return found if isinstance(found := dig(self._all, path), str) else ""

    def locales_of(self, name: str) -> list[str]:
        """Those that a model is built for, if the configuration says."""
        given = as_list(dig(self._alexa, f"locales.{name}") or dig(self._alexa, f"nlu.lang.{name}"))
        patterns = [pattern[:8] for pattern in given if isinstance(pattern, str)]
        return [n for n in alexa_locales() if any(fnmatchcase(n, p) for p in patterns)]

    def changes_to(self, name: str) -> list[tuple[Any, bool]]:
        """What is laid over a model, each with whether its lists add to the model's."""
        changes = (
            (dig(self._all, f"languageModel.{name}"), True),
            (dig(self._alexa, f"languageModel.{name}"), True),
            (dig(self._all, "models.override.invocation"), False),
            (dig(self._all, f"models.override.{name}"), False),
        )
        named = (({"invocation": c} if isinstance(c, str) else c, adds) for c, adds in changes)
        return [(known(change), adds) for change, adds in named if isinstance(change, dict)]

    @property
    def manifest(self) -> Any:
        files = as_object(self._alexa.get("files"))
        files = files | as_object(files.get("skill-package/") or files.get("skill-package"))
        file: Any = next((files[key] for key in _MANIFEST_KEYS if key in files), {})
        body = self._alexa.get("manifest") or (file if file is UNKNOWN else dig(file, "manifest"))
        for section in ("publishingInformation", "privacyAndCompliance"):
            listings = as_object(dig(body, f"{section}.locales"))
            for language in [name for name in listings if not locale_of(name)]:
                shared = listings.pop(language)
                listings |= {n: merged(shared, listings.get(n)) for n in self.locales_of(language)}
        return body


def _model_files(folder: Path, project: Path, name: str) -> dict[str, Path]:
    """By their locale or language."""
    if not (place := within(project, str(folder.absolute() / name))):
        return {}
    place = project / place.relative_to(project.resolve())
    files = (*sorted(place.glob("??*.js")), *sorted(place.glob("??*.json")))
    named = ((locale_of(path.stem) or path.stem, path) for path in files)
    return {name: path for name, path in named if re.fullmatch(r"[a-z]{2}(-[A-Z]{2})?", name)}


def _changed(source: Source, changes: list[tuple[Any, bool]], project: Path) -> Document:
    source.read()  # says why, if it cannot be read
    document = read_document(source.file, project, takes_a_side=True)
    data = document.data
    for change, adds in changes:
        data = merged(data, change, joins_lists=adds)
    return whole_model(replace(document, data=data), project)


def _build(folder: Path, project: Path, name: str) -> Layout | None:
    name = name.removeprefix("./") if re.fullmatch(r"(\./)?\w[\w-]*", name) else "build"
    places = [place for pattern in _BUILDS for place in sorted(folder.glob(pattern.format(name)))]
    places.sort(key=lambda place: stage_order(place.relative_to(folder)))
    builds = (ask_layout(place, project) for place in places)
    return next((build for build in builds if build.models or build.manifest), None)


def _is_ahead(build: Layout, models: dict[str, Source], folder: Path) -> bool:
    """A build is as a rule the staler, but `jovo get` fills it with what the console has."""
    if not build.models or not models:
        return bool(build.models)
    computed = (source for source in models.values() if source.file.suffix == ".js")
    if not all(map(model_in, computed)):
        return True
    code = Code(folder)
    is_sound = all(map(model_in, models.values()))
    return is_sound and code.fit(build.models.values()) > code.fit(models.values())


def _manifest(built: Source | None, file: Path | None, settings: _Settings) -> Source | None:
    """What the configuration leaves out comes from a build, and is unknown without one."""
    body = settings.manifest
    if not (file and body):
        return built

    def read() -> Document:
        if not built:
            return Document(file, {"manifest": open_ended(body)})
        document = built.read()
        top = "skillManifest" if "skillManifest" in as_object(document.data) else "manifest"
        return replace(document, data=merged(document.data, {top: known(body)}))

    return Source(built.file if built else file, cache(read))
