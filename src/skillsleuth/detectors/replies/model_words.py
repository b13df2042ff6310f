"""Whether a model has anything that could take some words. No resolver's guess comes into it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from skillsleuth.corpora.builtins import intent_wordings, type_kind, word_list
from skillsleuth.corpora.questions import section
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.phrases import match_sample
from skillsleuth.language.numbers import parse_number
from skillsleuth.language.text import spoken_form, words
from skillsleuth.model.interaction import SLOT_REFERENCE, Intent, SlotType, SlotValue
from skillsleuth.model.turn import Turn

_STEM = 4  # letters that two forms of a word share
_NUMERIC = ("number", "four_digit_number", "ordinal", "phonenumber", "date", "time", "duration")
# Japanese has no spaces, and writes its topics in kanji and katakana.
_UNSPACED = re.compile("[\u30a1-\u30fc]+|[\u3400-\u9fff]")
_NAME_PART = re.compile("[A-Z]?[a-z]+|[A-Z]+")
_ELISION = re.compile(r"^\w{1,5}'(?=\w{3})|'")  # as in "l'acqua"
_ALWAYS = ("AMAZON.StopIntent", "AMAZON.CancelIntent", "AMAZON.HelpIntent")


class ModelWords:
    def __init__(self, case: Case) -> None:
        model, locale = case.skill.model, case.skill.locale
        assert model is not None
        added = {value for step in case.recording.steps for value in step.turn.dynamic_values}
        values = tuple(SlotValue(value) for value in sorted(added))
        types = [SlotType(kind.name, kind.values + values) for kind in model.types]
        intents = (*map(_without_bare_numbers, model.intents), *map(Intent, _ALWAYS))
        self._model = replace(model, intents=intents, types=tuple(types))
        self._locale = locale
        self.covers = cache(self._covers)
        self._values = {
            kind.name: {spoken_form(text) for v in kind.values for text in (v.value, *v.synonyms)}
            for kind in types
            if not type_kind(kind.name)
        }
        slots = [slot for intent in intents for slot in intent.slots]
        samples = [each.samples for each in intents] + [each.samples for each in slots]
        texts = [SLOT_REFERENCE.sub(" ", sample) for some in samples for sample in some]
        texts += (text for intent in intents for text in intent_wordings(intent.name, locale))
        texts += (text for kind in types for v in kind.values for text in (v.value, *v.synonyms))
        # In "say list, or tell me an animal", the slot's name stands for its values.
        texts += (" ".join(_NAME_PART.findall(f"{slot.name} {slot.type}")) for slot in slots)
        self._stems = {stem for text in texts for stem in map(_stem, _tokens(text))}
        vague = section("invitations", locale).get("vague", "").split()
        self._plain = {*vague, *word_list("function_words", locale), *word_list("articles", locale)}
        # Without a list of function words, short ones are taken for such.
        self._shortest = 1 if word_list("function_words", locale) else _STEM
        kinds = {type_kind(slot.type) for slot in slots}
        self.has_unlisted_values = bool(kinds.difference((*_NUMERIC, None, "searchquery")))
        self.takes_names = bool(kinds.difference(_NUMERIC))
        self.takes_numbers = bool(kinds & {*_NUMERIC, "searchquery", "alphanumeric"}) or any(
            parse_number(text, locale) is not None for text in texts
        )

    def _covers(self, request: str) -> bool:
        """Whether it is a sample with listed values, or an everyday wording of a built-in one."""
        match = match_sample([tuple(words(request))], self._model)
        return bool(match and not match.unlisted)

    def lists(self, value: str) -> bool:
        return any(spoken_form(value) in values for values in self._values.values())

    def lacks_a_value(self, turn: Turn) -> bool:
        """Whether a slot of the skill's own type took words that the type does not list."""
        intent = self._model.intent(turn.intent or "")
        return any(
            spoken_form(turn.slots[slot.name]) not in self._values[slot.type]
            for slot in (intent.slots if intent else ())
            if slot.name in turn.slots and slot.type in self._values
        )

    def is_nearly_listed(self, turn: Turn) -> bool:
        """Whether a slot took all the words, and lists only some: "order tea" for "tea"."""
        intent, said = self._model.intent(turn.intent or ""), spoken_form(turn.said)
        slots = intent.slots if intent else ()
        taken = (slot for slot in slots if spoken_form(turn.slots.get(slot.name, "")) == said)
        listed = {value for slot in taken for value in self._values.get(slot.type, ())}
        return said not in listed and any(f" {value} " in f" {said} " for value in listed)

    def topics(self, request: str) -> list[str]:
        tokens = (w for w in _tokens(request) if w not in self._plain and self._is_long(w))
        return [word for word in tokens if parse_number(word, self._locale) is None]

    def _is_long(self, word: str) -> bool:
        return len(word) >= self._shortest or bool(_UNSPACED.match(word))

    def unknown(self, request: str) -> list[str]:
        """Its topics that are in no sample, value or synonym, in any form."""
        return [word for word in self.topics(request) if _stem(word) not in self._stems]

    def is_foreign(self, request: str) -> bool:
        """Whether the model has none of its topics."""
        return self.unknown(request) == self.topics(request)


def _without_bare_numbers(intent: Intent) -> Intent:
    """The sample "{number}" would pass for any words."""
    numeric = {slot.name for slot in intent.slots if type_kind(slot.type) in _NUMERIC}

    def is_bare(sample: str) -> bool:
        has_words = SLOT_REFERENCE.sub("", sample).strip()
        return not has_words and not numeric.isdisjoint(SLOT_REFERENCE.findall(sample))

    return replace(intent, samples=tuple(s for s in intent.samples if not is_bare(s)))


def as_written(tokens: Sequence[str], text: str) -> list[str]:
    """Kanji are compared one by one, but those that stand together are read as a word."""
    unspaced = "|".join(filter(_UNSPACED.fullmatch, tokens))
    runs = re.findall(f"(?:{unspaced})+", text) if unspaced else ()
    return list(dict.fromkeys(runs or tokens))


def _tokens(text: str) -> list[str]:
    return _UNSPACED.findall(text) or words(text)


def _stem(word: str) -> str:
    return _ELISION.sub("", word).removesuffix("s")[:_STEM]
