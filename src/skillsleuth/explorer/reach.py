"""Which of a skill's features were really heard, and which never got past a gap.

A skill that catches a blocked call speaks either its real answer, if the call was an extra, or an
apology. They are told apart by how the skill behaves: an apology is short, does not change, and is
often the same whatever was asked. Where nothing speaks for a real answer, it counts as unheard.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise

from skillsleuth.corpora.builtins import intent_wordings
from skillsleuth.explorer.gaps import (
    ACCOUNT_CARD,
    ACCOUNT_WORDS,
    GUARD,
    QUESTION_MARKS,
    Gap,
    GapKind,
    gaps_by_step,
    held_choices,
    hints_at,
    refusals,
)
from skillsleuth.language.text import sentences
from skillsleuth.model.recording import Purpose, Recording, Step
from skillsleuth.model.scenario import Consent
from skillsleuth.model.turn import FaultKind, Source, Speaker, Turn

LAUNCH = "the launch"
_ASIDE = "help, stop and nonsense"
_REQUESTS = (Purpose.ANSWER, Purpose.INTENT, Purpose.EXAMPLE, Purpose.ONE_SHOT)
_NEEDS_NO_BACK_END = (Purpose.HELP, Purpose.STOP, Purpose.CANCEL)
_PLAYS = ("AudioPlayer.Play", "VideoApp.Launch")
# More answers, or a longer one, than a skill has for saying that its service is down.
_VARIED, _LONG = 3, 160
_PHRASE = 18  # characters; less than this beside an apology is part of it
_ALIKE = 0.75
_COMPARED = 300


@dataclass(frozen=True, slots=True)
class Reach:
    """The features are custom intents `by_intent`, or else the words of each request."""

    tried: int
    unheard: Mapping[str, Gap]
    by_intent: bool

    @property
    def is_mostly_unheard(self) -> bool:
        return 2 * len(self.unheard) > self.tried

    @property
    def main_gap(self) -> Gap:
        return Counter(self.unheard.values()).most_common(1)[0][0]


def reach_of(recording: Recording, intents_by_words: Mapping[str, str]) -> Reach:
    """`intents_by_words` stands in where a request's intent is out of sight, or was never sent."""
    features: dict[str, list[Step]] = defaultdict(list)
    for step in recording.steps:
        meant = intents_by_words.get(step.turn.said) if _is_skills(step.turn) else None
        for name in sorted(step.turn.intents or filter(None, [meant])):
            if recording.skill.model and not name.startswith("AMAZON."):
                features[name].append(step)
    held = [intents_by_words.get(entry.words, "") for entry in recording.held_back]
    by_intent = bool(features or any(held))
    if not by_intent:
        features = _by_words(recording)
        held = held_choices(recording)
    answers = _Answers(recording, features)
    unheard = {name: gap for name in features if (gap := answers.gap_before(name))}
    unheard |= {name: GUARD for name in held if name and name not in features}
    tried = len({*features, *unheard})
    if not tried and (gap := answers.gap_before(LAUNCH)):
        return Reach(1, {LAUNCH: gap}, by_intent=False)
    return Reach(tried, unheard, by_intent)


def was_answered(turn: Turn) -> bool:
    """Neither an error handler's apology nor a response that Alexa refuses is an answer."""
    broke = any(fault.handled or fault.kind is FaultKind.INVALID_RESPONSE for fault in turn.faults)
    return _is_skills(turn) and bool(turn.parts or turn.directives) and not broke


def requests_in(recording: Recording) -> list[Step]:
    """The steps that asked the skill for something, beyond opening it."""
    return [s for s in recording.steps if s.purpose in _REQUESTS and not _is_launch(s)]


def _is_skills(turn: Turn) -> bool:
    return turn.speaker is not Speaker.PLATFORM


def _is_launch(step: Step) -> bool:
    kinds = (payload.request.get("type") for payload in step.turn.payloads[:1])
    return step.purpose is Purpose.LAUNCH or "LaunchRequest" in kinds


def _by_words(recording: Recording) -> dict[str, list[Step]]:
    """Help is no feature, nor are words answered as nonsense or a launch is, or with nothing."""
    stock = {_answer(s) for s in recording.steps if s.purpose is Purpose.NONSENSE or _is_launch(s)}
    locale = recording.skill.locale
    asides = {*refusals(locale), *intent_wordings("AMAZON.HelpIntent", locale)}
    features = defaultdict(list)
    for step in requests_in(recording):
        turn = step.turn
        is_feature = _answer(step) not in stock and (turn.parts or turn.faults)
        if is_feature and _is_skills(turn) and turn.said.lower() not in asides:
            features[turn.said].append(step)
    return features


def _answer(step: Step) -> tuple[str, tuple[str, ...]]:
    return step.turn.heard, tuple(fault.code for fault in step.turn.faults if fault.is_failure)


class _Answers:
    """What each feature answered, beside the gaps that it met."""

    def __init__(self, recording: Recording, features: Mapping[str, Sequence[Step]]) -> None:
        steps = recording.steps
        self._features = {LAUNCH: list(filter(_is_launch, steps)), **features}
        self._welcomes = {_content(step.turn) for step in self._features[LAUNCH]} - {()}
        self._gaps = gaps_by_step(recording)
        self._earlier = _earlier_gaps(steps, self._gaps)
        asides = [s for s in steps if s.purpose in (*_NEEDS_NO_BACK_END, Purpose.NONSENSE)]
        self._speakers: dict[str, set[str]] = defaultdict(set)
        if any(self._gaps):
            for name, said in {**self._features, _ASIDE: asides}.items():
                for line in (line for step in said for line in _lines(step.turn)):
                    self._speakers[line].add(name)
        self._own: dict[tuple[str, str], bool] = {}
        # A call that is made even for help or stop, or after which features still answer each in
        # their own way, is not where the answers come from.
        self._extras = {
            gap.target
            for step in asides
            if step.purpose in _NEEDS_NO_BACK_END and step.parent is not None
            for gap in self._gaps[step.id]
            if not step.turn.has_failed and not any(map(_is_apology, _lines(step.turn)))
        }
        survived = Counter(target for name in features for target in self._survived(name))
        self._extras |= {target for target, count in survived.items() if count > 1}

    def gap_before(self, name: str) -> Gap | None:
        """The gap that this feature met and never got past, if any."""
        # A request that opens the skill may get no more than the welcome, whatever it asks.
        steps = self._features[name]
        steps = [s for s in steps if name == LAUNCH or not self._only_opens(s)] or steps
        met = [step for step in steps if self._gaps[step.id]]
        after = [step for step in steps if self._earlier[step.id] and not self._gaps[step.id]]
        if not (met or after):
            return None
        filled = max((len(step.turn.slots) for step in met), default=0)
        proper = [s for s in steps if _is_proper(s) and len(s.turn.slots) >= filled]
        if len({_content(step.turn) for step in proper} - {()}) >= _VARIED:
            return None
        if any(self._got_past(name, step) for step in met if not step.turn.has_failed):
            return None
        clear = {self._own_lines(name, s) for s in proper if not self._gaps[s.id]} - {()}
        if not met:
            return None if clear else self._earlier[after[0].id]
        # One answer without the call may be no more than "set your city first".
        if len(clear) > 1 or clear & {_content(step.turn) for step in met}:
            return None
        return Counter(self._gaps[step.id][0] for step in met).most_common(1)[0][0]

    def _only_opens(self, step: Step) -> bool:
        is_first = step.purpose in (Purpose.ONE_SHOT, Purpose.EXAMPLE)
        return is_first and _content(step.turn) in self._welcomes

    def _got_past(self, name: str, step: Step) -> bool:
        own, gaps = self._own_lines(name, step), self._gaps[step.id]
        if any(directive in _PLAYS for directive in step.turn.directives):
            return True
        if gaps == [GUARD]:  # it may have answered, and then made an offer
            return name != LAUNCH and bool(own) and not own[-1].endswith(QUESTION_MARKS)
        if gaps == [ACCOUNT_WORDS]:  # or answered, and then suggested an account
            return bool(own) and not _is_apology(next(_lines(step.turn)))
        if ACCOUNT_CARD in gaps:
            return False
        are_extras = all(gap == GUARD or gap.target in self._extras for gap in gaps)
        is_long = sum(map(len, own)) >= _LONG and not _is_apology(next(_lines(step.turn)))
        return bool(own) and (are_extras or is_long)

    def _survived(self, name: str) -> set[str]:
        return {
            gap.target
            for step in self._features[name]
            for gap in self._gaps[step.id]
            if not step.turn.has_failed and self._own_lines(name, step)
        }

    def _own_lines(self, name: str, step: Step) -> tuple[str, ...]:
        return tuple(line for line in _content(step.turn) if self._is_own(name, line))

    def _is_own(self, name: str, line: str) -> bool:
        """Whether nothing else that the skill was asked got these words, or nearly these."""
        if (name, line) not in self._own:
            others = (other for other, names in self._speakers.items() if names != {name})
            self._own[name, line] = self._speakers.get(line) == {name} and not any(
                _are_alike(line, other) for other in islice(others, _COMPARED)
            )
        return self._own[name, line]


def _earlier_gaps(steps: Iterable[Step], gaps: Sequence[Sequence[Gap]]) -> list[Gap | None]:
    """For each step, a call that was lost before it, for want of which it may only apologise."""
    earlier: list[Gap | None] = []
    for step in steps:
        if step.parent is None:
            earlier.append(None)
        else:
            lost = (g for g in gaps[step.parent] if g.kind in (GapKind.BLOCKED, GapKind.EMULATOR))
            earlier.append(next(lost, earlier[step.parent]))
    return earlier


def _is_proper(step: Step) -> bool:
    """Whether the skill had all that it needs from the user, and so could have answered."""
    is_contrived = step.purpose in (Purpose.BAD_VALUE, Purpose.NONSENSE)
    is_ready = step.scenario.consent is Consent.GRANTED and not step.turn.eliciting
    return is_ready and not is_contrived and not step.turn.has_failed


def _lines(turn: Turn) -> Iterator[str]:
    """Its sentences, without echoes of the user's words or the prompt that follows them."""
    text = (turn.text(Source.SPEECH, Source.AUDIO) or turn.text(Source.CARD, Source.SCREEN)).strip()
    said, echoes = sentences(text), _slot_values(turn)
    for sentence in said[:-1] if len(said) > 1 and text.endswith(QUESTION_MARKS) else said:
        line = sentence.lower()
        for value in echoes:
            line = line.replace(value.lower(), "#")
        yield line
    yield from (p.url.partition("?")[0] for p in turn.parts if p.source is Source.AUDIO and p.url)


def _slot_values(turn: Turn) -> list[str]:
    """As they were said, and as the model lists them."""
    values = list(turn.slots.values())
    for payload in turn.payloads if values else ():
        for slot in (payload.request.get("intent", {}).get("slots") or {}).values():
            for authority in (slot.get("resolutions") or {}).get("resolutionsPerAuthority") or ():
                values += (entry["value"]["name"] for entry in authority.get("values") or ())
    return sorted(filter(None, values), key=len, reverse=True)


def _content(turn: Turn) -> tuple[str, ...]:
    """The lines that are no apology."""
    lines = list(_lines(turn))
    shortest = _PHRASE if any(map(_is_apology, lines)) else 0
    return tuple(line for line in lines if len(line) >= shortest and not _is_apology(line))


def _is_apology(line: str) -> bool:
    return hints_at("trouble", line) or hints_at("account", line)


def _are_alike(one: str, other: str) -> bool:
    """By pairs of letters, since some languages have no spaces."""
    first, second = _pairs(one), _pairs(other)
    return 2 * len(first & second) > _ALIKE * (len(first) + len(second))


@lru_cache(maxsize=4096)
def _pairs(line: str) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(line))
