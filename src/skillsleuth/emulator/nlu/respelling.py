"""Writing an utterance's words as the model writes them, as Alexa's speech recognition would.

A German compound or an Arabic word with its clitics is cut into the model's words, and a word in
one script is taken for the model's word in another. The pack's [grammar] says which of these apply.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from skillsleuth.corpora.builtins import built_in_intents, grammar_of, intent_wordings
from skillsleuth.emulator.nlu.phrases import Phrase, key_of
from skillsleuth.emulator.nlu.slot_types import SlotTypes
from skillsleuth.language.lexicon import lexicon_for
from skillsleuth.model.interaction import SLOT_REFERENCE, InteractionModel

LONGEST_WORD = 40
SHORTEST_STEM, SHORTEST_PART = 2, 4  # beside a clitic, and in a compound
# Of 100. Two consonants are shared by many words, so their vowels must be more alike.
LEAST_LIKENESS, LEAST_FOR_SHORT_WORD = 60, 80
_SIGNS = re.compile(r" (LETTER|VOWEL SIGN|SIGN) (?:CANDRA |VOCALIC )?(\w+)$")


class Respeller:
    def __init__(self, locale: str, carriers: Iterable[str], values: Iterable[str]) -> None:
        """`carriers` are the texts around slots, and `values` what may fill them."""
        self._locale = locale
        self._grammar = grammar_of(locale)
        self._carriers = self._spellings([*carriers, *self._grammar.function_words])
        self._known = self._spellings(values) | self._carriers

    def respelt(self, phrase: Phrase) -> Phrase:
        """The phrase itself, if none of its words needs it."""
        pieces: list[str] = []
        done = 0
        for place, (key, (start, end)) in enumerate(zip(phrase.keys, phrase.spans, strict=True)):
            if start < done:
                continue
            word, pair = phrase.text[start:end], phrase.part(place, place + 2)
            if self._grammar.compounds and len(pair) == 2 and "".join(pair.keys) in self._carriers:
                other, end = self._carriers["".join(pair.keys)], pair.spans[1][1]
            else:
                other = "" if key in self._known else next(self._readings(word), "")
            if other:
                pieces += phrase.text[done:start], other
                done = end
        return Phrase.of("".join(pieces) + phrase.text[done:], self._locale) if pieces else phrase

    def _readings(self, word: str) -> Iterator[str]:
        is_number_or_date = lexicon_for(self._locale).may_know(word)
        if is_number_or_date or len(word) > LONGEST_WORD:
            return
        for prefix, apart in self._grammar.prefixes.items():
            if word.startswith(prefix) and self._is_stem(stem := word[len(prefix) :]):
                yield f"{apart} {stem}"
        for suffix in self._grammar.suffixes:
            stem = word.removesuffix(suffix)
            if len(stem) >= SHORTEST_PART and self._key(stem) in self._carriers:
                yield f"{stem} {suffix}"
        if self._grammar.compounds:
            yield from self._compound_parts(word)
        if self._grammar.sounds:
            yield from self._in_another_script(word)

    def _is_stem(self, word: str) -> bool:
        is_known = self._key(word) in self._known and word not in self._grammar.function_words
        return len(word) >= SHORTEST_STEM and is_known

    def _compound_parts(self, word: str) -> Iterator[str]:
        """Two values make a third, as "Tomatensalat" does, so one part must be a sample's word."""
        for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
            for link in self._grammar.compounds:
                parts = word[:cut].removesuffix(link), word[cut:]
                is_carried = any(self._key(part) in self._carriers for part in parts)
                if is_carried and all(map(self._is_stem, parts)):
                    yield " ".join(parts)

    def _in_another_script(self, word: str) -> Iterator[str]:
        from rapidfuzz.fuzz import ratio

        sound = _sound(word, self._locale)
        alike = (
            (ratio(sound, _sound(other, self._locale)), other)
            for other in self._by_consonants.get(_consonants(sound), ())
            if other.isascii() != word.isascii()
        )
        likeness, other = max(alike, default=(0, ""))
        if likeness >= (LEAST_LIKENESS if len(_consonants(sound)) > 2 else LEAST_FOR_SHORT_WORD):
            yield other

    @cached_property
    def _by_consonants(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        for word in self._known.values():
            words[_consonants(_sound(word, self._locale))].append(word)
        return words

    def _key(self, word: str) -> str:
        return key_of(word, self._locale)

    def _spellings(self, texts: Iterable[str]) -> dict[str, str]:
        phrases = (Phrase.of(text, self._locale) for text in texts)
        return {p.keys[n]: p.part(n, n + 1).heard for p in phrases for n in range(len(p))}


def respeller_for(model: InteractionModel, types: SlotTypes) -> Respeller | None:
    """None for a language that has no need of one."""
    locale, grammar = model.locale, grammar_of(model.locale)
    if not (grammar.prefixes or grammar.suffixes or grammar.compounds or grammar.sounds):
        return None
    slots = [slot for intent in model.intents for slot in intent.slots]
    samples = [s for i in model.intents for s in i.samples] + [s for i in slots for s in i.samples]
    wordings = (text for name in built_in_intents(locale) for text in intent_wordings(name, locale))
    values = (
        text for name in sorted({slot.type for slot in slots}) for text in types.spellings(name)
    )
    carriers = (SLOT_REFERENCE.sub(" ", sample) for sample in samples)
    return Respeller(locale, carriers, [*wordings, *values])


@lru_cache(maxsize=8192)
def _sound(word: str, locale: str) -> str:
    sound = word if word.isascii() else _in_latin(word)
    for pattern, replacement in grammar_of(locale).sounds:
        sound = pattern.sub(replacement, sound)
    return re.sub(r"(.)\1+", r"\1", sound)


def _in_latin(word: str) -> str:
    """By Unicode's names for India's letters, as in DEVANAGARI LETTER KHA. "_" is a silent a."""
    latin = ""
    for character in word:
        named = _SIGNS.search(unicodedata.name(character, ""))
        kind, name = (named[1], named[2].lower()) if named else ("", character)
        if kind == "SIGN":
            latin = latin.removesuffix("_") if name == "virama" else latin
            latin += "n" * (name in ("anusvara", "candrabindu"))
        elif kind == "VOWEL SIGN":
            latin = latin.removesuffix("_") + name
        else:
            latin += re.sub(r"(?<=[^a])a$", "_", re.sub("^ch?", "ch", name))
    return latin.removesuffix("_").replace("_", "a")


def _consonants(sound: str) -> str:
    return re.sub("[aeiou]", "", re.sub("^[aeiou]", "'", sound))
