"""Keeps a crawl that an earlier release planned in step with what is now read of a project."""

from dataclasses import replace

from skillsleuth.listings.folder import SkillFolder
from skillsleuth.model.skill import Skill


def as_first_read(skill: Skill) -> Skill:
    """Without what later releases find in the same files, so that stored digests still hold."""
    defects = tuple(defect for defect in skill.defects if not defect.breaks_rule)
    return replace(_with_findings(skill, Skill("", "")), defects=defects)


def as_now_read(skill: Skill, folder: SkillFolder, wanted: str) -> Skill:
    """A job that has waited since such a release lacks those findings, and would seem clean."""
    if skill != as_first_read(skill):
        return skill
    own = (each for each in folder.skills(wanted) if each.locale == skill.locale)
    return _with_findings(skill, next(own, skill))


def _with_findings(skill: Skill, source: Skill) -> Skill:
    return replace(
        skill,
        defects=source.defects,
        manifest_lines=source.manifest_lines,
        model_lines=source.model_lines,
        requires_linking=source.requires_linking,
        other_locales=source.other_locales,
    )
