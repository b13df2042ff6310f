"""What a text asks for, points to and contains. Whether that is allowed is for the rules."""

from skillsleuth.detectors.facts.finder import FactFinder
from skillsleuth.detectors.facts.kinds import LANGUAGE_FREE, PERMISSION, Fact, FactKind

__all__ = ["LANGUAGE_FREE", "PERMISSION", "Fact", "FactFinder", "FactKind"]
