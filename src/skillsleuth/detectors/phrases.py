"""Reads a listing's example phrases as a reviewer does: word for word against the model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz, process

from skillsleuth.corpora.builtins import example_words, intent_wordings, invocation_phrases
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.corpora.rules import limit, pattern
from skillsleuth.corpora.wording import writing
from skillsleuth.detectors.phrase_forms import (
    GAP,
    Forms,
    Words,
    ends_of,
    forms_of,
    keys,
    opening,
    spelt,
    squash,
    tokens_of,
)
from skillsleuth.language.numbers import parse_number
from skillsleuth.language.text import words
from skillsleuth.model.interaction import SLOT_REFERENCE, Intent, InteractionModel
from skillsleuth.model.skill import Skill

MAX_WORDS = 60
MAX_ALIGNMENTS = 500
NEAR = 50  # RapidFuzz ratio, out of 100
ALIKE, SAME_BRAND = 80, 50  # likewise
# Consonants that may sound alike, much as Soundex groups them, and the letters that it drops.
_SOUNDS = str.maketrans("bfvgjkqsxzdm", "pppccccccctn", "aeiouhwy")
_UNSPELLED = re.compile(r"\d|\w\.\w|(?i:\b(?:mrs?|ms|dr|st)\b)|[\u0600-\u9fff]")


@dataclass(frozen=True, slots=True)
class ExamplePhrase:
    """`requests` are the ways to read what is asked, the shortest first; a launch has none.

    `lead` is what stands between the wake word and the name. One that `lacks_joint` opens the
    skill and runs on into a request, without the "and".
    """

    text: str
    has_wake_word: bool
    has_name: bool
    launches: bool = False
    requests: tuple[Words, ...] = ()
    lead: Words = ()
    lacks_joint: bool = False

    @property
    def request(self) -> str:
        return spelt(self.requests[0]) if self.requests else ""


@dataclass(frozen=True, slots=True)
class SampleMatch:
    """`unlisted` is a slot type, and the words that fill it without being among its values."""

    unlisted: tuple[str, str] | None = None


@lru_cache(maxsize=256)
def read_phrase(text: str, invocation_name: str, locale: str) -> ExamplePhrase:
    tokens, forms = tokens_of(text, locale)[:MAX_WORDS], forms_of(locale)
    woken = squash(tokens).startswith(tuple(map("".join, forms.wake_words)))
    tokens = tokens[opening(keys(tokens), forms.wake_words) :]
    places = list(_around(tokens, squash(tokens_of(invocation_name, locale)), forms))
    if not places:
        return ExamplePhrase(text, woken, has_name=False, requests=(tokens,))
    if any((keys(before), keys(after)) in forms.launches for before, after in places):
        return ExamplePhrase(text, woken, has_name=True, launches=True)
    found = dict.fromkeys(r for before, after in places for r in _requests(before, after, forms))
    requests = tuple(sorted(found, key=len))
    lacks = any(_lacks_joint(keys(before), keys(after), forms) for before, after in places)
    lead = places[0][0]
    return ExamplePhrase(text, woken, True, requests=requests, lead=lead, lacks_joint=lacks)


def _lacks_joint(before: Words, after: Words, forms: Forms) -> bool:
    if not before or (before, ()) not in forms.launches or opening(after, forms.joints):
        return False
    return not any(lead == before and any(_fill(trail, after)) for lead, trail in forms.one_shots)


def opens_a_skill(phrase: ExamplePhrase, locale: str) -> bool:
    """For a phrase without this skill's name: whether it is in the form that opens one."""
    if phrase.has_name or not phrase.has_wake_word:
        return False
    said = keys(phrase.requests[0])
    openings = [keys(tokens_of(each, locale)) for each in example_words(locale).opening]
    is_name_first = invocation_phrases(locale).launch[0].startswith("{name}")
    starts = range(1, len(said)) if is_name_first else [0]
    return any(opening(said[start:], openings) for start in starts)


def says_name(text: str, skill: Skill) -> bool:
    """In any spelling that may sound the same."""
    name = skill.invocation_name
    is_respelt = respells(text, name, skill.name, skill.language) and may_sound_like(text, name)
    return is_respelt or has_name_in_digits(text, name, skill.language)


def may_sound_like(text: str, invocation_name: str) -> bool:
    """Of digits, abbreviations and other scripts, the spelling does not tell."""
    phrase, name = (
        re.sub(r"(.)\1+", r"\1", squash(words(each)[:MAX_WORDS]).translate(_SOUNDS))
        for each in (text, invocation_name)
    )
    return name in phrase or bool(_UNSPELLED.search(text))


def has_name_in_digits(text: str, invocation_name: str, language: str) -> bool:
    """So that "Top 40" is "top forty", and "Q&A" is "q. and a."."""
    name = _with_digits(invocation_name, language)
    spoken = (with_signs_spoken(text, each) for each in (language, DEFAULT_LANGUAGE))
    return any(name in _with_digits(each, language) for each in (text, *spoken))


def with_signs_spoken(text: str, language: str) -> str:
    return text.translate(
        {ord(sign): f" {said} " for sign, said in writing(language).signs.items()}
    )


def respells(text: str, invocation_name: str, title: str, language: str) -> bool:
    """Whether the phrase has the name in another spelling, such as the brand's own."""
    phrase, name, brand = (_with_digits(each, language) for each in (text, invocation_name, title))
    # A part of the name, however well spelt, opens nothing.
    is_brand = brand in phrase and brand not in name and fuzz.ratio(brand, name) >= SAME_BRAND
    nearest = fuzz.partial_ratio_alignment(name, phrase)
    said = phrase[nearest.dest_start : nearest.dest_end] if nearest else ""
    return is_brand or fuzz.ratio(name, said) >= ALIKE


def _with_digits(text: str, language: str) -> str:
    """A name may have its number in English."""
    said = words(text)[:MAX_WORDS]
    return squash([str(parse_number(w, language) or parse_number(w) or w) for w in said])


def match_sample(requests: Sequence[Words], model: InteractionModel) -> SampleMatch | None:
    """How the model covers one of these requests, if it does."""
    loose, keyed = None, [(request, keys(request)) for request in requests]
    for intent in model.intents:
        for sample in _samples(intent, model.locale):
            pieces = _parse(sample, model.locale)
            for request, said in keyed:
                for fills in _align(pieces, request, said):
                    if len(pieces) == 1 and _is_no_value(fills, intent, model.locale):
                        continue
                    unlisted = next(_unlisted(fills, intent, model), None)
                    if unlisted is None:
                        return SampleMatch()
                    # A bare {slot} would swallow anything, which says nothing about the phrase.
                    if len(pieces) > len(fills):
                        loose = loose or SampleMatch(unlisted)
    return loose


def nearest_sample(request: Words, model: InteractionModel) -> str:
    samples = [sample for intent in model.intents for sample in intent.samples]
    nearest = process.extractOne(spelt(request), samples, scorer=fuzz.ratio, score_cutoff=NEAR)
    return nearest[0] if nearest else ""


def _around(tokens: Words, name: str, forms: Forms) -> Iterator[tuple[Words, Words]]:
    """The words before and after each place where the name stands."""
    said = keys(tokens)
    first = opening(said, forms.courtesies)
    for start in (n for n, key in enumerate(said) if name.startswith(key)):
        for end in ends_of(name, said, start):
            is_idle = said[end:] in (*forms.nouns, *forms.courtesies)
            after = () if is_idle else tokens[end + opening(said[end:], forms.nouns[:1]) :]
            yield tokens[first:start], after
            if first:  # "bitte" is also a launch word
                yield tokens[:start], after
            for each in forms.determiners:
                if said[:start][-len(each) :] == each:
                    yield tokens[first : start - len(each)], after


def _requests(before: Words, after: Words, forms: Forms) -> Iterator[Words]:
    leading, trailing = keys(before), keys(after)
    for lead, trail in forms.one_shots:
        if leading == lead:
            yield from _fill(trail, after)
        elif trailing == trail:
            yield from _fill(lead, before)
    if leading in forms.leads and after:
        yield after
        for joint in forms.joints:
            if trailing[: len(joint)] == joint and after[len(joint) :]:
                yield after[len(joint) :]


def _fill(shape: Words, tokens: Words) -> Iterator[Words]:
    if GAP in shape:
        gap, said = shape.index(GAP), keys(tokens)
        end = len(tokens) - (len(shape) - gap - 1)
        if gap < end and said[:gap] == shape[:gap] and said[end:] == shape[gap + 1 :]:
            yield tokens[gap:end]


def _samples(intent: Intent, locale: str) -> tuple[str, ...]:
    return intent.samples + (intent_wordings(intent.name, locale) if intent.is_built_in else ())


@lru_cache(maxsize=4096)
def _parse(sample: str, locale: str) -> Words:
    """Each run of words, squashed, and slots as "{name"."""
    pieces = enumerate(SLOT_REFERENCE.split(sample))
    parsed = ("{" + piece if n % 2 else squash(tokens_of(piece, locale)) for n, piece in pieces)
    return tuple(filter(None, parsed))


def _align(sample: Words, request: Words, said: Words) -> Iterator[dict[str, Words]]:
    """The ways in which the request, whose keys are `said`, fills the sample's slots."""
    ways: list[tuple[int, dict[str, Words]]] = [(0, {})]
    for piece in sample:
        if piece.startswith("{"):
            ways = [
                (end, {**fills, piece[1:]: request[at:end]})
                for at, fills in ways
                for end in range(at + 1, len(request) + 1)
            ][:MAX_ALIGNMENTS]
        else:
            ways = [(end, fills) for at, fills in ways for end in ends_of(piece, said, at)]
        if not ways:
            break
    return (fills for at, fills in ways if at == len(request))


def _is_no_value(fills: dict[str, Words], intent: Intent, locale: str) -> bool:
    """Whether a built-in slot that is a sample by itself is given a whole request."""
    for name, heard in fills.items():
        kind, text = slot.type if (slot := intent.slot(name)) else "", spelt(heard)
        if not kind.startswith("AMAZON.") or pattern("long_values").search(kind):
            continue
        is_number = any(map(str.isdigit, text)) or parse_number(text, locale) is not None
        return len(text.split()) > limit("words_in_a_value") and not is_number
    return False


def _unlisted(
    fills: dict[str, Words], intent: Intent, model: InteractionModel
) -> Iterator[tuple[str, str]]:
    for name, heard in fills.items():
        slot = intent.slot(name)
        kind = model.slot_type(slot.type) if slot and not slot.type.startswith("AMAZON.") else None
        if kind is None:
            continue
        listed = (wording for value in kind.values for wording in (value.value, *value.synonyms))
        wanted = squash(heard)
        if all(squash(tokens_of(wording, model.locale)) != wanted for wording in listed):
            yield kind.name, spelt(heard)
