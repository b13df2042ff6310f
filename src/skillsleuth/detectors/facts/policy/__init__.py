"""Reading privacy policies: what one says about each data type, and whether it is one at all."""

from skillsleuth.detectors.facts.policy.reader import read_policy

__all__ = ["read_policy"]
