"""What a recording shows (facts), and what is forbidden (rules)."""

from skillsleuth.detectors.case import Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.judge import Judge
from skillsleuth.detectors.rule import NotApplicable, Rule

__all__ = ["Case", "Hit", "Judge", "NotApplicable", "Rule"]
