"""Which of a skill's features were really heard, and which never got past a gap."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from textwrap import shorten

from skillsleuth.corpora.builtins import intent_wordings
from skillsleuth.explorer.code_left import CodeLeft
from skillsleuth.explorer.feature_answers import (
    LAUNCH,
    LOST,
    OURS,
    FeatureAnswers,
    is_launch,
    without_mishaps,
)
from skillsleuth.explorer.gaps import (
    GUARD,
    Gap,
    GapKind,
    held_choices,
    refusals,
)
from skillsleuth.explorer.refusals import Refusal
from skillsleuth.model.action import untwisted
from skillsleuth.model.recording import Purpose, Recording, Step
from skillsleuth.model.turn import FaultKind, Speaker, Turn

_REQUESTS = (Purpose.ANSWER, Purpose.INTENT, Purpose.EXAMPLE, Purpose.ONE_SHOT)
_QUOTED = 80  # characters


@dataclass(frozen=True, slots=True)
class Reach:
    """The features are custom intents `by_intent`, or else the words of each request.

    The `advertised` ones are those that the listing's example phrases ask for. `hides_most` is a
    gap behind which more code lies than all the turns ran.
    """

    tried: int
    unheard: Mapping[str, Gap]
    by_intent: bool
    advertised: frozenset[str] = frozenset()
    hides_most: Gap | None = None

    @property
    def is_mostly_unheard(self) -> bool:
        return 2 * len(self.unheard) > self.tried

    @property
    def core_unheard(self) -> dict[str, Gap]:
        """Most features, or one that is advertised and lies behind a gap of ours."""
        return {
            name: gap
            for name, gap in self.unheard.items()
            if self.is_mostly_unheard or (name in self.advertised and gap.kind in OURS)
        }

    @property
    def main_gap(self) -> Gap:
        return Counter(self.core_unheard.values()).most_common(1)[0][0]


def reach_of(
    recording: Recording,
    intents_by_words: Mapping[str, str],
    refused: Mapping[str, Refusal],
    left: CodeLeft,
) -> Reach:
    """`intents_by_words` stands in where a request's intent is out of sight, or was never sent."""
    features: dict[str, list[Step]] = defaultdict(list)
    for step in without_mishaps(recording.steps):
        meant = (
            intents_by_words.get(untwisted(step.turn.said)[0]) if _is_skills(step.turn) else None
        )
        for name in sorted(step.turn.intents or filter(None, [meant])):
            if recording.skill.model and not name.startswith("AMAZON."):
                features[name].append(step)
    held = [intents_by_words.get(entry.words, "") for entry in recording.held_back]
    by_intent = bool(features or any(held))
    if not by_intent:
        features = _by_words(recording)
        held = held_choices(recording)
    answers = FeatureAnswers(recording, features, left)
    unheard = {name: gap for name in features if (gap := answers.gap_before(name))}
    unheard |= {name: GUARD for name in held if name and name not in features}
    for name, refusal in refused.items():
        if name in features and refusal.is_unexplained:
            words = shorten(refusal.words, _QUOTED, placeholder="...")
            unheard.setdefault(name, Gap(GapKind.REFUSED, f'the answer "{words}"'))
    tried = len({*features, *unheard})
    advertised = (n for n, said in features.items() for s in said if s.purpose is Purpose.EXAMPLE)
    reach = Reach(tried, unheard, by_intent, frozenset(advertised), answers.hides_most(unheard))
    gap = None if reach.core_unheard else answers.gap_before(LAUNCH)
    if gap and (not tried or (gap.kind in LOST and answers.ends_at_launch)):
        return Reach(1, {LAUNCH: gap}, by_intent=False)
    return reach


def was_answered(turn: Turn) -> bool:
    """Neither an error handler's apology nor a response that Alexa refuses is an answer."""
    broke = any(fault.handled or fault.kind is FaultKind.INVALID_RESPONSE for fault in turn.faults)
    return _is_skills(turn) and bool(turn.parts or turn.directives) and not broke


def requests_in(recording: Recording) -> list[Step]:
    """The steps that asked the skill for something, beyond opening it."""
    steps = without_mishaps(recording.steps)
    return [s for s in steps if s.purpose in _REQUESTS and not is_launch(s)]


def _is_skills(turn: Turn) -> bool:
    return turn.speaker is not Speaker.PLATFORM


def _by_words(recording: Recording) -> dict[str, list[Step]]:
    """Help is no feature, nor are words answered as nonsense or a launch is, or with nothing."""
    stock = {_answer(s) for s in recording.steps if s.purpose is Purpose.NONSENSE or is_launch(s)}
    locale = recording.skill.locale
    asides = {*refusals(locale), *intent_wordings("AMAZON.HelpIntent", locale)}
    features = defaultdict(list)
    for step in requests_in(recording):
        turn = step.turn
        is_feature = _answer(step) not in stock and (turn.parts or turn.faults)
        if is_feature and _is_skills(turn) and turn.said.lower() not in asides:
            features[untwisted(turn.said)[0]].append(step)
    return features


def _answer(step: Step) -> tuple[str, tuple[str, ...]]:
    return step.turn.heard, tuple(fault.code for fault in step.turn.faults if fault.is_failure)
