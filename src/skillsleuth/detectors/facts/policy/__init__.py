"""Reading privacy policies: what one says about each data type, and whether it is one at all."""

from skillsleuth.detectors.facts.policy.defects import Defect, DefectKind, policy_defect
from skillsleuth.detectors.facts.policy.reader import LANGUAGES, read_policy
from skillsleuth.detectors.facts.policy.verdicts import PolicyReading, Stance

__all__ = [
    "LANGUAGES",
    "Defect",
    "DefectKind",
    "PolicyReading",
    "Stance",
    "policy_defect",
    "read_policy",
]
