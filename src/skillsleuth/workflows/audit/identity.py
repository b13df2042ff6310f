"""Which of a database's projects this one is, so that its reviews and edits stay with it alone."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from skillsleuth.listings.code.sources import have_same_code
from skillsleuth.listings.folder import ALL_LOCALES, UNNAMED, SkillFolder
from skillsleuth.listings.subject import Subject
from skillsleuth.model.errors import InputError
from skillsleuth.model.skill import Skill
from skillsleuth.storage.keeper import Keeper, StoredProject

if TYPE_CHECKING:
    from skillsleuth.storage import Store

_SHARED_SAMPLES = 0.5  # of all that two models have, if they are versions of one skill


def as_known_to(store: Keeper, subject: Subject) -> Subject:
    """A project that does not state its id keeps the one under which it was stored before."""
    folder, main = subject.folder, subject.skills[0]
    if folder is None or folder.stated_id or main.id != folder.ids[0]:
        return subject
    skill_id = _id_in(store, main, folder)
    return replace(subject, skills=tuple(replace(skill, id=skill_id) for skill in subject.skills))


def _id_in(store: Keeper, skill: Skill, folder: SkillFolder) -> str:
    """One that is new to the database keeps its own, with a number if a namesake has taken that."""
    projects = store.projects(folder.ids)
    if known := _among(projects, store, skill, folder):
        return known.skill_id
    taken = {project.skill_id for project in projects}
    numbered = (skill.id, *(f"{skill.id}-{number}" for number in range(2, len(taken) + 2)))
    return next(name for name in numbered if name not in taken)


def id_in_crawl(store: "Store", run: int, skill: Skill, folder: SkillFolder) -> str:
    """Its path under the source, with a number if an earlier run had another skill there.

    Only earlier runs count, so that every worker and every locale comes to the same id.
    """
    from skillsleuth.storage.projects import holders

    skill_id, number = skill.id, 1
    while projects := holders(store.database, skill_id, run):
        locales = [skill]
        with suppress(InputError):
            locales = folder.skills(ALL_LOCALES)
        if any(_among(projects, store, each, folder) for each in locales):
            break
        number += 1
        skill_id = f"{skill.id}~{number}"  # "skill-2" may well be the folder next to it
    return skill_id


def _among(
    projects: Sequence[StoredProject], store: Keeper, skill: Skill, folder: SkillFolder
) -> StoredProject | None:
    here = folder.path.resolve()
    # Earlier releases may have crawled its package without its code, or missed its manifest.
    own_folders = [str(here / inner) for inner in (Path(), *Path(skill.model_file).parents)]
    names = {skill.name, skill.invocation_name.title()} - {"", UNNAMED.title()}

    def has_its_model(audit: int) -> bool:
        stored = store.audited_skill(audit)
        return stored is not None and _share_samples(skill, stored)

    def was_here(project: StoredProject) -> bool:
        audit = next((project.audits[f] for f in own_folders if f in project.audits), None)
        return audit is not None and (project.name in names or has_its_model(audit))

    def is_a_copy(project: StoredProject) -> bool:
        if project.name not in (*names, here.name) or not project.audits:
            return project.name in names
        others = [path for path in map(Path, filter(None, project.audits)) if path.is_dir()]
        has_its_code = not others or any(have_same_code(here, other) for other in others)
        return has_its_code and has_its_model(max(project.audits.values()))

    return next(filter(was_here, projects), None) or next(filter(is_a_copy, projects), None)


def _share_samples(skill: Skill, stored: Skill) -> bool:
    """Or else intents, since earlier releases read no samples from Jovo's models."""
    if not (skill.model and stored.model):
        return False
    pair = skill.model.intents, stored.model.intents
    ours, theirs = ({sample for each in intents for sample in each.samples} for intents in pair)
    if not theirs:
        ours, theirs = ({each.name for each in intents if not each.is_built_in} for intents in pair)
    return len(ours & theirs) >= _SHARED_SAMPLES * len(ours | theirs)
