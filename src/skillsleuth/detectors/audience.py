"""Whom a skill is for, as its listing tells."""

from skillsleuth.corpora.rules import pattern
from skillsleuth.model.skill import Skill


def in_category(skill: Skill, kind: str) -> bool:
    return any(map(pattern(f"{kind}_category").search, (skill.category or "", skill.subcategory)))


def is_for_children(skill: Skill) -> bool:
    return bool(skill.child_directed) or in_category(skill, "kids")
