"""What the interaction model lets a user say."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Set
from functools import cached_property

from skillsleuth.corpora.builtins import intent_wordings, slot_examples, type_kind
from skillsleuth.corpora.personas import Persona
from skillsleuth.corpora.slots import phrase
from skillsleuth.explorer.moves import Cost, Move
from skillsleuth.explorer.value_words import FORMS, ways_to_say
from skillsleuth.grammar.interaction import cover_utterances, slot_phrases
from skillsleuth.language.scripts import UNSPACED
from skillsleuth.language.text import spoken_form
from skillsleuth.model.interaction import (
    SLOT_REFERENCE,
    UNLISTED_VALUE,
    Intent,
    InteractionModel,
    Slot,
    SlotType,
)
from skillsleuth.model.recording import Purpose

_CATALOGUED = "sample"  # stands for a value of a type whose values Amazon keeps

# Stop, cancel and help are probes, the fallback is reached by nonsense, and Alexa keeps the last.
_NOT_ASKED_FOR = re.compile(r"AMAZON\.(Stop|Cancel|Help|Fallback|NavigateHome)Intent")
# The console adds these to any skill with a screen, and few skills handle them.
_FOR_SCREENS = re.compile(r"AMAZON\.(Scroll|Page|More|NavigateSettings)")
_EXTREMES = {"number": ("0", "1000000"), "four_digit_number": ("9999",), "ordinal": ("99",)}
_LONGEST_VALUE, _LONGEST_UNSPACED = 5, 12
_UNSPACED = re.compile(f"[{UNSPACED}]")
# Where there are no spaces, a word may end where the script changes, or at any hiragana.
_PIECE = re.compile(rf"[\u3005\u3400-\u9fff]+|[\u30a1-\u30ff]+|[{UNSPACED}]|[^\s{UNSPACED}]+")


class Vocabulary:
    def __init__(self, model: InteractionModel, persona: Persona, *, thorough: bool) -> None:
        self._model = model
        self._breadth = 200 if thorough else 20
        self._patience = 20 if thorough else 4
        self._slots = [(intent, slot) for intent in model.intents for slot in intent.slots]
        # The persona's value comes first, so that it can be traced.
        self._examples = {
            name: (*persona.for_slot(name), *slot_examples(name, model.locale))
            or _stand_ins(model.slot_type(name))
            for name in sorted({slot.type for _, slot in self._slots})
        }
        self._values = slot_phrases(model, self._examples)
        numeric = ((i, slot) for i, slot in self._slots if type_kind(slot.type) in _EXTREMES)
        self._number_slots = [(intent.name, slot.name) for intent, slot in numeric]
        self._carriers = {
            (intent.name, slot.name): carrier
            for intent, slot in self._slots
            if (carrier := _carrier(intent.samples, slot.name))
        }

    @cached_property
    def moves(self) -> list[Move]:
        """Each intent once, then with its other values, then with wrong ones."""
        moves = [*self._valid_moves(), *self._invalid_moves()]
        return list({move.words: move for move in reversed(moves)}.values())[::-1]

    def slot_answers(self, eliciting: str) -> list[Move]:
        """Replies to Alexa's or the skill's request for one slot."""
        intent_name, _, slot_name = eliciting.rpartition(".")
        intent = self._model.intent(intent_name)
        slot = intent.slot(slot_name) if intent else None
        if slot is None:
            return []
        kind = f"{eliciting} values"
        values = self._values.get(slot.type, [])[: self._breadth]
        good = (
            Move(value, Purpose.ANSWER, Cost.ANSWER + rank, kind, self._patience)
            for rank, value in enumerate(values)
        )
        bad = (
            Move(value, Purpose.BAD_VALUE, Cost.VALUE, value, 1)
            for value in _bad_values(slot, self._model.locale)
        )
        return [*good, *bad]

    def mentioned(self, text: str) -> list[str]:
        """The slot values that a text names, in order."""
        tokens, found, start = _plain(text).split(), [], 0
        longest = _LONGEST_UNSPACED if _UNSPACED.search(text) else _LONGEST_VALUE
        while start < len(tokens):
            spans = (" ".join(tokens[start : start + n]) for n in range(longest, 0, -1))
            value = next((span for span in spans if span in self._slots_by_value), "")
            found += [self._spellings[value]] if value else []
            start += max(len(value.split()), 1)
        return list(dict.fromkeys(found))

    def phrase(self, value: str) -> str:
        """The value as the model wants it said: "my answer is 7", if "7" alone will not do."""
        slots = [slot for slot in self.slots_for(value) if slot in self._carriers]
        if not slots or _plain(value) in self._plain_samples:
            return value
        slot = min(slots, key=lambda slot: _length(self._carriers[slot]))
        return _filled(self._carriers[slot], {slot[1]: value})

    def slots_for(self, value: str) -> list[tuple[str, str]]:
        """The intents and slots that take this value."""
        plain = _plain(value)
        return self._slots_by_value.get(plain) or (self._number_slots if plain.isdecimal() else [])

    def intent(self, name: str | None) -> Intent | None:
        return self._model.intent(name or "")

    def values_of(self, slot: Slot) -> list[str]:
        """One way to say each of the slot's values."""
        listed = self._model.slot_type(slot.type)
        if listed is None:
            return [] if type_kind(slot.type) in FORMS else self._values.get(slot.type, [])
        return [entry.value for entry in listed.values]

    def some_values(self, slot: Slot) -> list[str]:
        """Those that are listed, or else examples."""
        return self._values.get(slot.type, [])

    def words_for(self, slot: Slot, value: str) -> list[str]:
        """What to say for the skill to get this value, or this id or name as its resolution."""
        return ways_to_say(value, slot, self._model.slot_type(slot.type), self._model.locale)

    def in_words(self, intent: Intent, slots: Mapping[str, str]) -> dict[str, str]:
        """What slots held, as it may be said again: "evening" for "EV"."""
        formatted = (s for s in intent.slots if s.name in slots and type_kind(s.type) in FORMS)
        said = {s.name: each for s in formatted for each in self.words_for(s, slots[s.name])[:1]}
        return {**slots, **said}

    def request(self, intent: Intent, values: Mapping[str, str], needed: Set[str]) -> str:
        """A sample with the needed slots and as many of the others as can be; empty if none."""

        def misfit(sample: str) -> tuple[int, bool, int]:
            is_bare = not SLOT_REFERENCE.sub("", sample).strip()  # it may be another intent's too
            return len(values.keys() ^ set(SLOT_REFERENCE.findall(sample))), is_bare, len(sample)

        fitting = (s for s in intent.samples if needed <= set(SLOT_REFERENCE.findall(s)))
        usual = {s.name: next(iter(self._values.get(s.type, ())), "") for s in intent.slots}
        return _filled(min(fitting, key=misfit, default=""), usual | dict(values))

    def knows(self, reply: str) -> bool:
        """Whether the model lists these very words, as a value or as a sample."""
        return bool(self.slots_for(reply)) or _plain(reply) in self._plain_samples

    @cached_property
    def _slots_by_value(self) -> dict[str, list[tuple[str, str]]]:
        spoken = {kind: [_plain(v) for v in found] for kind, found in self._values.items()}
        slots: dict[str, list[tuple[str, str]]] = {}
        for intent, slot in self._slots:
            for value in spoken.get(slot.type, ()):
                slots.setdefault(value, []).append((intent.name, slot.name))
        return slots

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {_plain(v): spoken_form(v) for found in self._values.values() for v in found}

    @cached_property
    def _plain_samples(self) -> set[str]:
        samples = (sample for intent in self._model.intents for sample in intent.samples)
        own = {_plain(sample) for sample in samples if "{" not in sample}
        locale = self._model.locale
        stock = (intent_wordings(intent.name, locale) for intent in self._model.intents)
        return own | {_plain(wording) for wordings in stock for wording in wordings}

    def _valid_moves(self) -> Iterator[Move]:
        for intent in self._model.intents:
            name, wordings = intent.name, intent_wordings(intent.name, self._model.locale)
            if intent.is_built_in and wordings and not _NOT_ASKED_FOR.fullmatch(name):
                is_basic = not _FOR_SCREENS.match(name)
                patience = 2 if is_basic else 1
                yield Move(
                    wordings[0], Purpose.INTENT, Cost.INTENT, name, patience, is_basic, topic=name
                )
        # The skill sees intents and slots, so a second wording of the same ones tells us nothing.
        said: set[object] = set()
        counts: Counter[str] = Counter()
        cover = cover_utterances(
            self._model, built_in_values=self._examples, values_per_type=self._breadth
        )
        for utterance in cover:
            name = utterance.intent
            shape = (name, frozenset(utterance.slots))
            news = {shape, *((name, *slot) for slot in utterance.slots.items())}
            if news <= said or counts[name] >= 2 * self._breadth or _NOT_ASKED_FOR.fullmatch(name):
                continue
            is_new_shape = shape not in said
            said |= news
            counts[name] += 1
            own = "" if name.startswith("AMAZON.") else name
            if is_new_shape:
                is_first, kind = counts[name] == 1, f"{name} {sorted(utterance.slots)}"
                cost = Cost.INTENT + (not is_first)
                yield Move(
                    utterance.text, Purpose.INTENT, cost, kind, 2, is_first, intent=own, topic=name
                )
            else:
                cost, kind = Cost.VALUE + counts[name] / 20, f"{name} values"
                yield Move(
                    utterance.text,
                    Purpose.INTENT,
                    cost,
                    kind,
                    self._patience,
                    intent=own,
                    topic=name,
                )

    def _invalid_moves(self) -> Iterator[Move]:
        for intent, slot in self._slots:
            samples = [s for s in intent.samples if slot.name in SLOT_REFERENCE.findall(s)]
            # A value can be left out only of a sample that has words of its own.
            worded = [sample for sample in samples if SLOT_REFERENCE.sub("", sample).strip()]
            # One word, such as "the", could be the start of anything.
            worded = [sample for sample in worded if len(sample.split()) > 2] or worded
            usual = {s.name: next(iter(self._values.get(s.type, ())), "") for s in intent.slots}
            for value, choice in [
                *((bad, samples) for bad in _bad_values(slot, self._model.locale)),
                ("", worded),
            ]:
                if choice:
                    text = _filled(min(choice, key=_length), usual | {slot.name: value})
                    yield Move(text, Purpose.BAD_VALUE, Cost.VALUE, text, 1, topic=intent.name)


def _plain(text: str) -> str:
    """Its words, which are the same whether or not Japanese was written with spaces."""
    spoken = spoken_form(text)
    if not _UNSPACED.search(spoken):
        return spoken
    return " ".join(_PIECE.findall(re.sub(f" (?=[{UNSPACED}])", "", spoken)))


def _stand_ins(listed: SlotType | None) -> tuple[str, ...]:
    """What to say for a type without examples."""
    if listed is None:
        return (UNLISTED_VALUE,)
    return (_CATALOGUED,) if listed.in_catalogue else ()


def _length(sample: str) -> tuple[int, int]:
    return sample.count("{"), len(sample.split())


def _carrier(samples: tuple[str, ...], slot: str) -> str | None:
    """The shortest sample that has this slot and no other."""
    alone = (sample for sample in samples if SLOT_REFERENCE.findall(sample) == [slot])
    return min(alone, key=_length, default=None)


def _filled(sample: str, values: Mapping[str, str]) -> str:
    return " ".join(SLOT_REFERENCE.sub(lambda slot: values.get(slot[1], ""), sample).split())


def _bad_values(slot: Slot, locale: str) -> tuple[str, ...]:
    """A value that the model does not list; for a number, the extremes and each validated bound."""
    extremes = _EXTREMES.get(type_kind(slot.type) or "")
    if extremes is None:
        return (UNLISTED_VALUE,)
    if type_kind(slot.type) == "ordinal":
        extremes = tuple(map((phrase("ordinal", locale) or "{}").format, extremes))
    operands = (operand for check in slot.validations for operand in check.operands)
    bounds = [int(operand) for operand in operands if re.fullmatch(r"\d{1,9}", operand)]
    return (*extremes, *(str(max(bound + step, 0)) for bound in bounds[:4] for step in (-1, 0, 1)))
