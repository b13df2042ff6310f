"""From what each sentence claims to one verdict for each data type."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from skillsleuth.corpora.data_types import data_types
from skillsleuth.detectors.facts.policy.mentions import PolicyMention
from skillsleuth.model.finding import Disclosure


@dataclass(frozen=True, slots=True)
class PolicyReading:
    """By data type; one that is left out is omitted. `quotes` are the deciding sentences."""

    verdicts: Mapping[str, Disclosure]
    quotes: Mapping[str, str]


class Says(Enum):
    COLLECTED = auto()
    NOT_COLLECTED = auto()
    LISTED = auto()  # named, as in a definition, with no word on what is done with it


@dataclass(frozen=True, slots=True)
class Claim:
    mention: PolicyMention
    says: Says
    sentence: str


class _Weight(IntEnum):
    """Where claims disagree, the heavier wins: a disclosure is an exception to any denial."""

    LISTED = auto()
    ALL_DENIED = auto()
    COVERED = auto()
    DENIED = auto()
    DISCLOSED = auto()


def weigh(claims: Iterable[Claim]) -> PolicyReading:
    weights: dict[str, _Weight] = {}
    quotes: dict[str, str] = {}
    for claim in claims:
        for name, weight in _bearing(claim).items():
            if weight > weights.get(name, 0):
                weights[name], quotes[name] = weight, claim.sentence
    denials = (_Weight.DENIED, _Weight.ALL_DENIED)
    verdicts = {
        name: Disclosure.DENIED if weights[name] in denials else Disclosure.DISCLOSED
        for name in data_types()
        if name in weights
    }
    return PolicyReading(verdicts, quotes)


def _bearing(claim: Claim) -> dict[str, _Weight]:
    """The data types that a claim bears on, and how heavily."""
    name, denies = claim.mention.data_type, claim.says is Says.NOT_COLLECTED
    if name is None:
        return dict.fromkeys(data_types(), _Weight.ALL_DENIED) if denies else {}
    if denies:
        return {name: _Weight.DENIED}
    narrower = [kind.name for kind in data_types().values() if name in kind.covered_by]
    covered = [] if claim.mention.coarse else narrower
    if claim.says is Says.LISTED:
        return dict.fromkeys([name, *covered], _Weight.LISTED)
    return dict.fromkeys(covered, _Weight.COVERED) | {name: _Weight.DISCLOSED}
