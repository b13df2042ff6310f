"""What a rule in another package may import. See docs/python.md."""

from skillsleuth.detectors import Case, Hit, NotApplicable, Rule
from skillsleuth.detectors.facts.kinds import FactKind
from skillsleuth.model.finding import Confidence, Severity
from skillsleuth.model.skill import Platform

__all__ = ["Case", "Confidence", "FactKind", "Hit", "NotApplicable", "Platform", "Rule", "Severity"]
