"""The pretrained models: whether each is here and whole, and fetching those that are not."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from skillsleuth.corpora.facts import FactModel, fact_models
from skillsleuth.files.integrity import has_inventory, inventory_problem, write_inventory
from skillsleuth.language import encoder
from skillsleuth.language.detoxify import DETOXIFY
from skillsleuth.language.embeddings import MINILM
from skillsleuth.language.parsing import (
    PIPELINE,
    has_parser,
    is_installed,
    load_parser,
    parser_folder,
)
from skillsleuth.media.speech import Whisper
from skillsleuth.media.whisper_model import WHISPER_SOURCE, converted_folder, whisper_folder
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.model.events import Listener
from skillsleuth.net.models import HubModel, ModelCache
from skillsleuth.phrasing.answers.similarity import VECTORS


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    source: str
    needed_for: str
    is_present: Callable[[ModelCache], bool]
    damage: Callable[[ModelCache], str | None]
    fetch: Callable[[ModelCache], object]
    is_converted: Callable[[ModelCache], bool] = lambda models: True


def download_models(listener: Listener, wanted: Collection[Model]) -> list[str]:
    """Fetch each model that is missing or damaged, and return why any could not be had."""
    models, offline = ModelCache(listener=listener), ModelCache(offline=True)
    failures = []
    for model in wanted:
        try:
            is_ready = model.is_present(offline) and model.is_converted(offline)
            if not is_ready or model.damage(offline):
                model.fetch(models)
        except EngineMissingError as error:
            failures.append(str(error))
    return failures


def _hub_damage(model: HubModel, models: ModelCache) -> str | None:
    faulty = models.faulty_files(model, thorough=True)
    return f"{faulty[0]} is cut or changed" if faulty else None


def _folder_damage(folder: Path, load: Callable[[], object]) -> str | None:
    """A folder from an earlier release has no inventory, so it is loaded once, and gets one."""
    if has_inventory(folder):
        return inventory_problem(folder, thorough=True)
    if not (failure := _failure(load)):
        with suppress(OSError):
            write_inventory(folder)
    return failure and "it does not load"


def _failure(load: Callable[[], object]) -> str | None:
    try:
        load()
    except EngineMissingError as error:
        return str(error)
    return None


def _pipeline(name: str, source: str, needed_for: str) -> Model:
    def damage(models: ModelCache) -> str | None:
        load = partial(load_parser, models, source)
        if is_installed(source):
            return _failure(load)
        return _folder_damage(models.folder / source, load)

    def fetch(models: ModelCache) -> object:
        if (models.folder / source).exists():
            parser_folder(models, source, thorough=True)
        return load_parser(models, source)

    return Model(name, source, needed_for, partial(has_parser, name=source), damage, fetch)


def _fact_model(model: FactModel) -> Model:
    source = HubModel(model.base, encoder.FILES)
    if source == encoder.MULTILINGUAL:  # it also embeds, as published
        return _encoder(source, "Multilingual", "reading other languages", model.adapter, None)
    return _encoder(source, "Facts", f"finding facts in {model.name.title()}", model.adapter)


def _encoder(source: HubModel, name: str, needed_for: str, *adapters: Path | None) -> Model:
    """It is converted once for each adapter with which it is used; None is the plain one."""

    def folders(models: ModelCache) -> list[Path]:
        return [encoder.converted_folder(models, source, adapter) for adapter in adapters]

    def damage(models: ModelCache) -> str | None:
        problems = (inventory_problem(f, thorough=True) for f in folders(models) if f.is_dir())
        return next(filter(None, problems), None) or _hub_damage(source, models)

    def fetch(models: ModelCache) -> object:
        models.fetch(source, thorough=True)
        return [encoder.encoder_folder(models, source, each, thorough=True) for each in adapters]

    return Model(
        name,
        source.repository,
        needed_for,
        lambda models: models.has(source),
        damage,
        fetch,
        lambda models: all(map(Path.is_dir, folders(models))),
    )


def _whisper_damage(models: ModelCache) -> str | None:
    folder = converted_folder(models)
    if folder.is_dir():
        return _folder_damage(folder, lambda: Whisper(models))
    return _hub_damage(WHISPER_SOURCE, models)


MODELS = (
    Model(
        "MiniLM",
        MINILM.repository,
        "matching intents",
        lambda models: models.has(MINILM),
        partial(_hub_damage, MINILM),
        lambda models: models.fetch(MINILM, thorough=True),
    ),
    *map(_fact_model, fact_models()),
    _pipeline("spaCy", PIPELINE, "reading privacy policies"),
    Model(
        "Whisper",
        WHISPER_SOURCE.repository,
        "transcribing a skill's audio",
        lambda models: converted_folder(models).is_dir() or models.has(WHISPER_SOURCE),
        _whisper_damage,
        partial(whisper_folder, thorough=True),
    ),
    _pipeline("Vectors", VECTORS, "the similarity of a chatbot's answers"),
)
# Large and seldom wanted, so `--download` leaves them out, and `--install` takes their names.
OPTIONAL_MODELS = {"detoxify": _encoder(DETOXIFY, "Detoxify", "--toxicity detoxify", None)}
