"""Saying paraphrases to a resolver, and sorting what goes wrong."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from skillsleuth.corpora import builtins
from skillsleuth.corpora.paraphrase_test import word_list
from skillsleuth.language.numbers import parse_number
from skillsleuth.language.text import spoken_form
from skillsleuth.model.interaction import (
    FALLBACK_INTENT,
    SLOT_REFERENCE,
    DialogContext,
    IntentMatch,
    InteractionModel,
    Resolver,
    SlotFill,
)
from skillsleuth.model.paraphrase_test import Probe, Trial, TrialResult
from skillsleuth.model.phrasing import Paraphrase, Seed, filled
from skillsleuth.phrasing.likeness import Likeness
from skillsleuth.phrasing.samples import sample_key

_NO_DIALOG = DialogContext()
_MOST_COURTESIES = 3


def probes_of(sets: Iterable[tuple[Seed, Iterable[Paraphrase]]]) -> list[Probe]:
    """Words that two seeds of an intent both lead to are tested once."""
    probes: dict[tuple[str, str], Probe] = {}
    for seed, paraphrases in sets:
        for paraphrase in paraphrases:
            names = SLOT_REFERENCE.findall(paraphrase.text)
            probe = Probe(
                seed.spoken(paraphrase.text),
                seed.intent,
                {name: seed.values.get(name, name) for name in names},
                paraphrase.text,
                seed.text,
                paraphrase.generator,
                paraphrase.form,
                paraphrase.score,
            )
            probes.setdefault((seed.intent, sample_key(paraphrase.text)), probe)
    return list(probes.values())


def rank(probe: Probe, resolver: Resolver) -> Sequence[IntentMatch]:
    """The intent that is reached, and any that come close."""
    context = DialogContext(today=date.fromisoformat(probe.today)) if probe.today else _NO_DIALOG
    return resolver.resolve(probe.said, context)


def hear(probe: Probe, resolver: Resolver) -> IntentMatch | None:
    return next(iter(rank(probe, resolver)), None)


def is_right(probe: Probe, match: IntentMatch | None) -> bool:
    if match is None:
        return any(meaning.intent == FALLBACK_INTENT for meaning in probe.meanings)
    return any(
        m.intent == match.intent and not _wrong_slots(m.slots, match) for m in probe.meanings
    )


def passing(probes: Iterable[Probe], resolver: Resolver) -> list[Probe]:
    return [probe for probe in probes if is_right(probe, hear(probe, resolver))]


def failing(probes: Iterable[Probe], resolver: Resolver) -> list[Probe]:
    return [probe for probe in probes if not is_right(probe, hear(probe, resolver))]


def _wrong_slots(expected: Mapping[str, str], match: IntentMatch) -> list[str]:
    """Those lost or misheard, and those filled with words that are no value of theirs."""
    fills = _by_name(match.slots)
    wrong = [name for name, value in expected.items() if not _has(fills.get(name, []), value)]
    invented = (n for n, some in fills.items() if not all(fill.matches for fill in some))
    return wrong + [name for name in invented if name not in expected]


class ProbeTester:
    def __init__(self, model: InteractionModel, resolver: Resolver, likeness: Likeness) -> None:
        self._model = model
        self._resolver = resolver
        self._likeness = likeness
        courtesies = builtins.word_list("courtesies", model.locale)
        self._courtesies = list(map(sample_key, courtesies))

    def trial(self, probe: Probe) -> Trial:
        match = hear(probe, self._resolver)
        if match is None:
            trial = Trial(probe, TrialResult.PASSED)
        else:
            heard = {n: ", ".join(f.heard for f in s) for n, s in _by_name(match.slots).items()}
            trial = Trial(probe, TrialResult.PASSED, match.intent, heard, match.score)
        if is_right(probe, match):
            return trial
        if reason := self._unfairness(probe, match):
            return replace(trial, result=TrialResult.SET_ASIDE, reason=reason)
        if match and match.intent == probe.intent:
            return replace(trial, result=TrialResult.WRONG_SLOT, reason=_slot_faults(trial, match))
        return replace(trial, result=self._kind(probe, match))

    def _kind(self, probe: Probe, match: IntentMatch | None) -> TrialResult:
        if match is None:
            has_fallback = self._model.intent(FALLBACK_INTENT)
            return TrialResult.FALLBACK if has_fallback else TrialResult.NO_ACTIVATION
        is_fair = self._likeness.is_fair_reading(probe.said, probe.intent, match.intent)
        return TrialResult.AMBIGUOUS if is_fair else TrialResult.UNEXPLAINED

    def _unfairness(self, probe: Probe, match: IntentMatch | None) -> str:
        """Why the model cannot be blamed. An annotation has no seed: a person chose its intent."""
        reached = match.intent if match else FALLBACK_INTENT
        if not probe.seed or reached == probe.intent:
            return ""
        sample = self._own_sample(probe, reached, match)
        return sample and f'it is "{sample}", which belongs to {reached}'

    def _own_sample(self, probe: Probe, name: str, match: IntentMatch | None) -> str:
        """The sample of that intent that the words are, but for courtesies."""
        intent = self._model.intent(name)
        samples = intent.samples if intent else ()
        # Only values that are known count, or "play {anything}" would own all that it swallows.
        known = {
            fill.name: fill.heard
            for fill in (match.slots if match else ())
            if fill.matches or spoken_form(fill.heard) in map(spoken_form, probe.slots.values())
        }
        said = set(self._trimmings(sample_key(probe.said)))
        for sample in (*samples, *builtins.intent_wordings(name, self._model.locale)):
            is_filled = known.keys() >= set(SLOT_REFERENCE.findall(sample))
            if is_filled and sample_key(filled(sample, known)) in said:
                return sample
        return ""

    def _trimmings(self, key: str, depth: int = _MOST_COURTESIES) -> Iterator[str]:
        yield key
        for courtesy in self._courtesies if depth else ():
            for shorter in {key.removeprefix(f"{courtesy} "), key.removesuffix(f" {courtesy}")}:
                if shorter != key:
                    yield from self._trimmings(shorter, depth - 1)


def _by_name(fills: Sequence[SlotFill]) -> dict[str, list[SlotFill]]:
    named: dict[str, list[SlotFill]] = {}
    for fill in fills:
        named.setdefault(fill.name, []).append(fill)
    return named


def _has(fills: Sequence[SlotFill], value: str) -> bool:
    """By the words, by what the skill is sent for them, or by the entity that they resolve to."""
    found = [" ".join(fill.heard for fill in fills), " ".join(fill.value for fill in fills)]
    found += [entity.value for fill in fills if len(fills) == 1 for entity in fill.matches]
    if sample_key(value) in map(sample_key, found):
        return bool(fills)
    if len(fills) == 1 and fills[0].value[:1].isdecimal() and not fills[0].matches:
        # A date takes in the "on" before it, and the skill is sent the same.
        first, _, rest = sample_key(fills[0].heard).partition(" ")
        if first in word_list("prepositions") and rest == sample_key(value):
            return True
    return (number := parse_number(value)) is not None and str(number) in found


def _slot_faults(trial: Trial, match: IntentMatch) -> str:
    expected = trial.probe.slots

    def fault(name: str) -> str:
        if name not in trial.slots:
            return f'{name} is empty, not "{expected[name]}"'
        instead = f'"{expected[name]}"' if name in expected else "empty"
        return f'{name} is "{trial.slots[name]}", not {instead}'

    return "; ".join(map(fault, _wrong_slots(expected, match)))
