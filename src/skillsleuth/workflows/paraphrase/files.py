"""What a paraphrase test reads and writes: the model, annotation sets, and the repaired model."""

import codecs
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from skillsleuth.emulator.nlu.phrases import Phrase
from skillsleuth.emulator.nlu.slot_types import SlotTypes
from skillsleuth.files.json_shapes import dig
from skillsleuth.files.structured import read_json
from skillsleuth.files.text import TextFile, decode, read_bytes
from skillsleuth.listings.config import Config
from skillsleuth.listings.folder import SkillFolder, id_from_name
from skillsleuth.listings.skill_package.interaction_model import (
    checked_locale,
    locale_of,
    read_interaction_model,
)
from skillsleuth.listings.subject import Subject
from skillsleuth.listings.tables import read_table
from skillsleuth.model.defect import DefectKind
from skillsleuth.model.errors import InputError
from skillsleuth.model.interaction import DialogContext, InteractionModel
from skillsleuth.model.limits import MAX_ANNOTATIONS
from skillsleuth.model.paraphrase_test import Addition, Probe
from skillsleuth.model.skill import Skill
from skillsleuth.phrasing import annotations
from skillsleuth.phrasing.patching import difference, with_added_samples
from skillsleuth.reports.inert import inert_cell
from skillsleuth.storage import Store
from skillsleuth.workflows.audit.identity import as_known_to


@dataclass(frozen=True, slots=True)
class SkillUnderTest:
    """A skill with its model, the model's file, and the folder that `model_file` counts from."""

    skill: Skill
    model: InteractionModel
    file: Path
    folder: Path
    config: Config
    project: SkillFolder | None = None

    def as_known_to(self, store: Store) -> "SkillUnderTest":
        subject = Subject(self.folder, (self.skill,), self.config, self.project)
        return replace(self, skill=as_known_to(store, subject).skills[0])


def read_tested(path: Path, locale: str = "") -> SkillUnderTest:
    """A model that is given alone takes its id from its invocation name, as its copies then do."""
    if path.is_dir():
        folder = SkillFolder(path)
        first, *others = folder.locales(locale)
        if others:
            raise InputError("paraphrases are tested one locale at a time; name one with --locale")
        skill = folder.skill(first)
        file = path / skill.model_file
        model = skill.model or read_interaction_model(file, first)
        return SkillUnderTest(skill, model, file, path, folder.config, folder)
    stem = path.name.partition(".")[0]
    model = read_interaction_model(path, checked_locale(locale) if locale else locale_of(stem))
    name = model.invocation_name.strip()
    skill = Skill(
        id=id_from_name(name) or stem,
        name=name.title() or stem,
        locale=model.locale,
        has_listing=False,
        invocation_name=name,
        model=model,
        model_file=path.name,
    )
    return SkillUnderTest(skill, model, path, path.parent, Config())


def read_annotations(path: Path, model: InteractionModel, encoding: str = "") -> list[Probe]:
    """JSON, or any table: CSV as Amazon exports it, or as a spreadsheet saves it again."""
    if path.suffix.lower() == ".json" or decode(read_bytes(path)).lstrip().startswith("{"):
        parse = partial(annotations.from_json, read_json(path, encoding=encoding))
    else:
        table = read_table(TextFile(path, encoding), annotations.is_column)
        rows = list(islice(table, MAX_ANNOTATIONS + 1))
        if faulty := next((row for row in rows if row.problem), None):
            raise InputError(f"{path}: line {faulty.line}: {faulty.problem}")
        parse = partial(annotations.from_rows, table.columns, [(r.line, r.cells) for r in rows])
    try:
        return parse(model)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def annotation_set(probes: Sequence[Probe], model: InteractionModel, path: Path) -> bytes:
    """CSV or JSON, by the file's ending."""
    types = SlotTypes(model, frozenset())
    sent = [probe if not probe.seed else _as_sent(probe, model, types) for probe in probes]
    if path.suffix.lower() != ".csv":
        return annotations.as_json(sent).encode(errors="replace")
    return annotations.as_csv(map(inert_cell, row) for row in annotations.as_rows(sent)).encode()


def _as_sent(probe: Probe, model: InteractionModel, types: SlotTypes) -> Probe:
    """Amazon compares what the skill is sent: "3" for "three", and a date for "tomorrow"."""
    intent, context = model.intent(probe.intent), DialogContext()
    values, today = dict(probe.slots), ""
    for slot in intent.slots if intent else ():
        heard = Phrase.of(values.get(slot.name, ""), model.locale)
        if heard and (reading := types.read(slot, heard, context)):
            values[slot.name] = reading.fills[0].value
            today = context.today.isoformat() if slot.type == "AMAZON.DATE" else today
    return replace(probe, slots=values, today=today)


def check_repairable(tested: SkillUnderTest) -> None:
    """Samples are added to the file's own text, so that has to be as Alexa takes it."""
    for defect in tested.skill.defects:
        if defect.kind is DefectKind.MODEL and not defect.breaks_rule:
            raise InputError(f"{defect.message} Mend that before samples are added")
    data = None
    with suppress(InputError):
        data = read_json(tested.file)
    if not (dig(data, "interactionModel.languageModel") or dig(data, "languageModel")):
        raise InputError(
            f"{tested.file}: samples can be added only to a model in Alexa's own JSON. Give the "
            "one that the project's build or the developer console makes, or leave out --fix"
        )


def repaired_file(
    file: Path, added: Sequence[Addition], place: Callable[[bytes], Path]
) -> tuple[Path, bytes, str]:
    """Where the new model goes, its bytes, and the diff.

    It is UTF-8, with the old one's mark and line ends.
    """
    content = read_bytes(file)
    samples: dict[str, list[str]] = {}
    for addition in added:
        samples.setdefault(addition.intent, []).append(addition.sample)
    old = decode(content)
    new = with_added_samples(old, samples)
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    ending = "\r\n" if b"\r\n" in content.replace(b"\0", b"") else "\n"
    repaired = mark + new.replace("\n", ending).encode(errors="backslashreplace")
    target = place(repaired)
    return target, repaired, difference(old, new, file.name, target.name)
