"""Reads a listing's example phrases as a reviewer does: word for word against the model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from rapidfuzz import fuzz, process

from skillsleuth.corpora.builtins import intent_wordings, invocation_phrases, language_of
from skillsleuth.corpora.rules import pattern, word_list
from skillsleuth.language.numbers import parse_number
from skillsleuth.language.text import words
from skillsleuth.model.interaction import SLOT_REFERENCE, Intent, InteractionModel

Words = tuple[str, ...]
MAX_WORDS = 40
MAX_ALIGNMENTS = 500
NEAR = 50  # RapidFuzz ratio, out of 100
ALIKE, SAME_BRAND = 80, 50  # likewise


@dataclass(frozen=True, slots=True)
class ExamplePhrase:
    """`requests` are the ways to read what is asked, the shortest first; a launch has none."""

    text: str
    has_wake_word: bool
    has_name: bool
    launches: bool = False
    requests: tuple[Words, ...] = ()


@dataclass(frozen=True, slots=True)
class SampleMatch:
    """`unlisted` is a slot type, and the words that fill it without being among its values."""

    unlisted: tuple[str, str] | None = None


@lru_cache(maxsize=256)
def read_phrase(text: str, invocation_name: str, locale: str) -> ExamplePhrase:
    tokens = tuple(words(text))[:MAX_WORDS]
    known = invocation_phrases(locale)
    woken = _squash(tokens).startswith(_wake_words(locale))
    if tokens and tokens[0] in known.wake_words:
        tokens = tokens[1:]
    name = _squash(words(invocation_name))
    places = list(_around(tokens, name))
    if not places:
        # Japanese is written without spaces, so the name need not be whole words.
        glued = language_of(locale) in word_list("unspaced_languages") and name in _squash(tokens)
        return ExamplePhrase(text, woken, has_name=glued, requests=() if glued else (tokens,))
    if any(_split(template) in places for template in known.launch):
        return ExamplePhrase(text, woken, has_name=True, launches=True)
    requests = dict.fromkeys(r for around in places for r in _requests(*around, known.one_shot))
    return ExamplePhrase(text, woken, has_name=True, requests=tuple(sorted(requests, key=len)))


@cache
def _wake_words(locale: str) -> Words:
    return tuple(_squash(words(word)) for word in invocation_phrases(locale).wake_words)


def has_name_in_digits(text: str, invocation_name: str) -> bool:
    """So that "Top 40" is "top forty", and "Q&A" is "q. and a."."""
    name = _with_digits(invocation_name)
    return name in _with_digits(text) or name in _with_digits(with_signs_spoken(text))


def with_signs_spoken(text: str) -> str:
    return text.replace("&", " and ").replace("+", " plus ")


def respells(text: str, invocation_name: str, title: str) -> bool:
    """Whether the phrase has the name in another spelling, such as the brand's own."""
    phrase, name, brand = (_with_digits(each) for each in (text, invocation_name, title))
    # A part of the name, however well spelt, opens nothing.
    is_brand = brand in phrase and brand not in name and fuzz.ratio(brand, name) >= SAME_BRAND
    nearest = fuzz.partial_ratio_alignment(name, phrase)
    said = phrase[nearest.dest_start : nearest.dest_end] if nearest else ""
    return is_brand or fuzz.ratio(name, said) >= ALIKE


def _with_digits(text: str) -> str:
    return _squash([str(parse_number(word) or word) for word in words(text)[:MAX_WORDS]])


def match_sample(requests: Sequence[Words], model: InteractionModel) -> SampleMatch | None:
    """How the model covers one of these requests, if it does."""
    loose = None
    for intent in model.intents:
        for sample in _samples(intent, model.locale):
            for request in requests:
                for fills in _align(_parse(sample), request):
                    unlisted = next(_unlisted(fills, intent, model), None)
                    if unlisted is None:
                        return SampleMatch()
                    # A bare {slot} would swallow anything, which says nothing about the phrase.
                    if len(_parse(sample)) > len(fills):
                        loose = loose or SampleMatch(unlisted)
    return loose


def nearest_sample(request: Words, model: InteractionModel) -> str:
    samples = [sample for intent in model.intents for sample in intent.samples]
    nearest = process.extractOne(" ".join(request), samples, scorer=fuzz.ratio, score_cutoff=NEAR)
    return nearest[0] if nearest else ""


def _squash(tokens: Sequence[str]) -> str:
    """So that "a. b. c." is "ABC", and "cat's" is "cats"."""
    return "".join(tokens).replace("'", "")


def _around(tokens: Words, name: str) -> Iterator[tuple[Words, Words]]:
    """The words before and after each place where the name stands."""
    for start in range(len(tokens)):
        for end in range(start + 1, len(tokens) + 1):
            if _squash(tokens[start:end]) == name:
                before, after = _without_courtesy(tokens[:start]), tokens[end:]
                yield (
                    before[:-1] if before[-1:] in (("the",), ("my",)) else before,
                    after[1:] if after[:1] == ("skill",) else after,
                )


def _without_courtesy(tokens: Words) -> Words:
    courtesy = pattern("courtesy").match(" ".join(tokens))
    return tokens[len(courtesy[0].split()) :] if courtesy else tokens


@cache
def _split(template: str) -> tuple[Words, Words]:
    before, _, after = template.replace("{request}", "_").partition("{name}")
    return tuple(words(before)), tuple(words(after))


def _requests(before: Words, after: Words, templates: Sequence[str]) -> Iterator[Words]:
    for template in templates:
        lead, trail = _split(template)
        if "_" in trail and before == lead:
            yield from _fill(trail, after)
        elif "_" in lead and after == trail:
            yield from _fill(lead, before)
    if len(before) == 1 and before[0] in word_list("launch") and after:
        yield after
        if after[0] in word_list("connecting") and after[1:]:
            yield after[1:]


def _fill(shape: Words, tokens: Words) -> Iterator[Words]:
    gap = shape.index("_")
    end = len(tokens) - (len(shape) - gap - 1)
    if gap < end and tokens[:gap] == shape[:gap] and tokens[end:] == shape[gap + 1 :]:
        yield tokens[gap:end]


def _samples(intent: Intent, locale: str) -> tuple[str, ...]:
    return intent.samples + (intent_wordings(intent.name, locale) if intent.is_built_in else ())


@lru_cache(maxsize=4096)
def _parse(sample: str) -> Words:
    """Words, and slots as "{name"."""
    pieces = SLOT_REFERENCE.split(sample)
    return tuple(
        token
        for index, piece in enumerate(pieces)
        for token in (["{" + piece] if index % 2 else words(piece))
    )


def _align(sample: Words, request: Words) -> Iterator[dict[str, Words]]:
    """The ways in which the request fills the sample's slots."""
    ways: list[tuple[int, dict[str, Words]]] = [(0, {})]
    for token in sample:
        if token.startswith("{"):
            ways = [
                (end, {**fills, token[1:]: request[at:end]})
                for at, fills in ways
                for end in range(at + 1, len(request) + 1)
            ][:MAX_ALIGNMENTS]
        else:
            word = _squash([token])
            ways = [(at + 1, fills) for at, fills in ways if _squash(request[at : at + 1]) == word]
        if not ways:
            break
    return (fills for at, fills in ways if at == len(request))


def _unlisted(
    fills: dict[str, Words], intent: Intent, model: InteractionModel
) -> Iterator[tuple[str, str]]:
    for name, heard in fills.items():
        slot = intent.slot(name)
        kind = model.slot_type(slot.type) if slot and not slot.type.startswith("AMAZON.") else None
        if kind is None:
            continue
        listed = (wording for value in kind.values for wording in (value.value, *value.synonyms))
        if all(_squash(words(wording)) != _squash(heard) for wording in listed):
            yield kind.name, " ".join(heard)
