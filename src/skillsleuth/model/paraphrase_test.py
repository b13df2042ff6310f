"""A paraphrase test: what was said to a resolver, what it made of it, and what would mend it."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from skillsleuth.model.interaction import InteractionModel, Resolver

# Builds a resolver for a changed model, as a rebuild in Amazon's console would.
Rebuild = Callable[[InteractionModel], Resolver]


@dataclass(frozen=True, slots=True)
class Meaning:
    intent: str
    slots: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Probe:
    """Words to say, and the intent and slots that they should reach.

    `template` is the same words with {slots}, or empty if they cannot be marked. `seed` is the
    sample that they paraphrase. `today` is the ISO date that a date slot counts from. An
    annotation may accept `other_meanings` too.
    """

    said: str
    intent: str
    slots: Mapping[str, str] = field(default_factory=dict)
    template: str = ""
    seed: str = ""
    generator: str = ""
    form: str = ""
    score: float | None = None
    today: str = ""
    other_meanings: tuple[Meaning, ...] = ()

    @property
    def meanings(self) -> tuple[Meaning, ...]:
        return Meaning(self.intent, self.slots), *self.other_meanings


class TrialResult(StrEnum):
    PASSED = "passed"
    FALLBACK = "fallback"  # AMAZON.FallbackIntent is activated
    NO_ACTIVATION = "no_activation"  # nothing is
    AMBIGUOUS = "ambiguous"  # another intent is, and the words could fairly mean that one
    UNEXPLAINED = "unexplained"  # another intent is, though they could not
    WRONG_SLOT = "wrong_slot"  # the right intent, with a slot lost, wrong or invented
    SET_ASIDE = "set_aside"  # no fair test, such as another intent's own sample

    @property
    def is_failure(self) -> bool:
        return self not in (TrialResult.PASSED, TrialResult.SET_ASIDE)

    @property
    def is_misroute(self) -> bool:
        return self in (TrialResult.AMBIGUOUS, TrialResult.UNEXPLAINED)

    @property
    def label(self) -> str:
        return self.replace("_", " ")


@dataclass(frozen=True, slots=True)
class Cause:
    """Without these `samples` of the wrong intent, the words no longer reach it.

    Where one sample does it alone, `words` are those of it that each do. `mends` means that the
    right intent is then reached, and not just no intent or a third one.
    """

    samples: tuple[str, ...]
    words: tuple[str, ...] = ()
    mends: bool = False


@dataclass(frozen=True, slots=True)
class Trial:
    """`reached` is None if no intent was. `reason` says why a trial was set aside."""

    probe: Probe
    result: TrialResult
    reached: str | None = None
    slots: Mapping[str, str] = field(default_factory=dict)
    confidence: float | None = None
    reason: str = ""
    cause: Cause | None = None


@dataclass(frozen=True, slots=True)
class Overlap:
    """Two intents that are hard to tell apart: their nearest samples, and the strays between."""

    intents: tuple[str, str]
    samples: tuple[str, str]
    likeness: float
    strays: int = 0


@dataclass(frozen=True, slots=True)
class Addition:
    """A new sample. One that is refused has the `reason`."""

    intent: str
    sample: str
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Fold:
    """One half, tested on a model that was repaired from the other.

    `after` includes the `broken`: those that passed before.
    """

    tested: int
    added: int
    before: int
    after: int
    broken: int


@dataclass(frozen=True, slots=True)
class Repair:
    """`before` and `after` count the failures among the paraphrases that it was made from.

    `folds` are the estimate for wordings that it has not seen. `samples_broken` is of the
    `samples_checked` original ones. It also learnt from `spare` paraphrases, which are in no
    other count.
    """

    resolver: str
    added: tuple[Addition, ...]
    refused: tuple[Addition, ...]
    before: int
    after: int
    folds: tuple[Fold, ...]
    samples_checked: int
    samples_broken: int
    file: str = ""
    diff: str = ""
    spare: int = 0
    spare_failures: int = 0

    @property
    def unseen(self) -> tuple[int, int]:
        """Failures before and after, over both folds."""
        return sum(fold.before for fold in self.folds), sum(fold.after for fold in self.folds)


@dataclass(frozen=True, slots=True)
class ParaphraseTest:
    """`untested` gives, for each custom intent that had no probe, the reason."""

    resolver: str
    trials: tuple[Trial, ...]
    overlaps: tuple[Overlap, ...] = ()
    untested: Mapping[str, str] = field(default_factory=dict)
    repair: Repair | None = None

    @property
    def counted(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.result is not TrialResult.SET_ASIDE]

    @property
    def failures(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.result.is_failure]

    @property
    def results(self) -> Counter[TrialResult]:
        return Counter(trial.result for trial in self.trials)

    @property
    def seeds(self) -> list[tuple[str, str]]:
        """Each as its intent and its text."""
        probes = (trial.probe for trial in self.trials)
        return list(dict.fromkeys((probe.intent, probe.seed) for probe in probes if probe.seed))

    @property
    def generators(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (t.probe.generator for t in self.trials))))

    @property
    def confusion(self) -> dict[str, Counter[str | None]]:
        """For each intent meant, how many probes reached each intent, or None."""
        rows: dict[str, Counter[str | None]] = {}
        for trial in self.counted:
            rows.setdefault(trial.probe.intent, Counter())[trial.reached] += 1
        return rows
