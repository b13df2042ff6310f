"""Whom a skill is for, as its listing tells."""

from skillsleuth.language.pack_wording import wording_in
from skillsleuth.model.skill import Skill


def in_category(skill: Skill, kind: str) -> bool:
    names = filter(None, (skill.category, skill.subcategory))
    return any(wording_in(f"{kind}_category", name, skill.language) for name in names)


def is_for_children(skill: Skill) -> bool:
    return bool(skill.child_directed) or in_category(skill, "kids")
