"""What a text asks for, points to and contains. Whether that is allowed is for the rules."""

from skillsleuth.detectors.facts.finder import FactFinder, Found
from skillsleuth.detectors.facts.kinds import PERMISSION, Fact, FactKind

__all__ = ["PERMISSION", "Fact", "FactFinder", "FactKind", "Found"]
