"""Whom a skill is for, as its listing tells."""

from skillsleuth.corpora.rules import pattern
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.rule import NotApplicable
from skillsleuth.model.skill import Skill

NO_CATEGORY = "the skill's category is not known, nor whether it is for children"


def in_category(skill: Skill, kind: str) -> bool:
    return any(map(pattern(f"{kind}_category").search, (skill.category or "", skill.subcategory)))


def is_for_children(skill: Skill) -> bool:
    return bool(skill.child_directed) or in_category(skill, "kids")


def require_children(case: Case) -> bool:
    """True for a children's skill and False if that is not known; others are not applicable."""
    if is_for_children(case.skill):
        return True
    if case.skill.category or case.skill.child_directed is False:
        raise NotApplicable
    case.not_checked(NO_CATEGORY)
    return False
