"""The local resolver: the cheap and sure ways to understand an utterance first, guesses last."""

from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from skillsleuth.corpora.packs import language_of
from skillsleuth.emulator.nlu.answers import SlotQuestion
from skillsleuth.emulator.nlu.phrases import Phrase, terms, word_count
from skillsleuth.emulator.nlu.respelling import Respeller, respeller_for
from skillsleuth.emulator.nlu.samples import Parse, Samples, ranked, terms_of
from skillsleuth.emulator.nlu.slot_types import Fit, SlotTypes
from skillsleuth.emulator.nlu.wordings import ALWAYS_UNDERSTOOD, STOP_INTENT, YES_OR_NO, wordings_of
from skillsleuth.language.engines import Engines
from skillsleuth.language.numbers import parse_number
from skillsleuth.model.errors import DamagedModelError, EngineMissingError
from skillsleuth.model.interaction import (
    FALLBACK_INTENT,
    DialogContext,
    IntentMatch,
    InteractionModel,
)

if TYPE_CHECKING:
    from skillsleuth.emulator.nlu.paraphrases import ParaphraseMatcher

# Alexa stops listening long before this.
MAX_WORDS = 64
# The longest unlisted value that is taken on a sample's word alone.
SHORT_PHRASE = 4
REMEMBERED = 10_000
# These scores rank the ways of matching; they are not probabilities.
EXACT, UNLISTED_VALUE, PARTIAL, LAST_RESORT = 1.0, 0.9, 0.7, 0.2


class LocalResolver:
    """Nothing is built until an utterance needs it."""

    def __init__(self, model: InteractionModel, engines: Engines) -> None:
        self._model = model
        self._engines = engines
        self._wordings = wordings_of(model.locale)
        self._types = SlotTypes(model, self._wordings.conjunctions)
        self._lexical_because = ""
        self._language = language_of(model.locale)
        self._remembered = lru_cache(REMEMBERED)(self._resolve)
        self._question = lru_cache(None)(self._new_question)

    @property
    def name(self) -> str:
        return f"local, lexical ({self._lexical_because})" if self._lexical_because else "local"

    def rebuilt(self, model: InteractionModel) -> "LocalResolver":
        """For the model with other samples. What its slot types have read is not read again."""
        resolver = LocalResolver(model, self._engines)
        if (model.types, model.locale) == (self._model.types, self._model.locale):
            resolver._types = self._types
        return resolver

    def prepare(self) -> None:
        """Build now what nearly every audit comes to need, unless that takes a download."""
        if self._samples.patterns and self._engines.has_embedder_for(self._language):
            with suppress(DamagedModelError):  # it is raised again where it matters
                _ = self._paraphrase_matcher

    def resolve(self, utterance: str, context: DialogContext) -> list[IntentMatch]:
        return list(self._remembered(utterance, context))

    def _resolve(self, utterance: str, context: DialogContext) -> tuple[IntentMatch, ...]:
        phrase = Phrase.of(utterance, self._model.locale)
        if not 0 < len(phrase) <= MAX_WORDS:
            return ()
        question = self._question(context.intent, context.slot)
        phrase = self._respelt(phrase, question, context)
        matches = (
            (self._answer(question, phrase, context) if question else None)
            or _scored(self._exact(phrase, context), EXACT)
            or self._inexact(phrase, context)
        )
        if not matches and question and (unsure := question.no_number(phrase)):
            matches = [unsure.scored(LAST_RESORT)]
        if matches and matches[0].intent == FALLBACK_INTENT:  # one of its own samples
            return ()
        return tuple(match for match in matches if match.intent != FALLBACK_INTENT)

    def _respelt(
        self, phrase: Phrase, question: SlotQuestion | None, context: DialogContext
    ) -> Phrase:
        """In the model's spelling, unless that might change an unlisted value."""
        if not self._respeller or (other := self._respeller.respelt(phrase)) is phrase:
            return phrase
        for words in (phrase, other):
            if self._exact(words, context) or (question and question.known_answer(words, context)):
                return words
        framed, bare = self._guessed(phrase, context)
        return phrase if question or bare or (framed and self._is_plain(framed)) else other

    def _answer(
        self, question: SlotQuestion, phrase: Phrase, context: DialogContext
    ) -> list[IntentMatch]:
        """Empty if the words are no answer, or are better taken as a new request."""
        wording = self._wordings.intent_of(phrase.keys)
        if wording in ALWAYS_UNDERSTOOD and phrase.keys in self._wordings.plainest:
            return []
        if known := question.known_answer(phrase, context):
            return [known.scored(EXACT)]
        request = next(iter(self._exact(phrase, context)), None)
        if (request and request.slot_words < len(phrase)) or self._is_stop(phrase):
            return []
        guessed = question.guessed_answer(phrase, context)
        return [guessed.scored(UNLISTED_VALUE)] if guessed else []

    def _exact(self, phrase: Phrase, context: DialogContext) -> list[Parse]:
        """Samples with known values, and built-in wordings; with or without courtesies."""
        for words in self._wordings.requests(phrase):
            parses = ranked(self._samples.tree.parses(words, context, guess=False), context.intent)
            # A skill that lists "back" or "ready" means it, but no slot may swallow "stop".
            gives_way = not parses or (parses[0].filled and words.keys in self._wordings.plainest)
            if gives_way and (intent := self._heard_as(self._wordings.intent_of(words.keys))):
                return [Parse(intent)]
            if parses:
                return parses
        intent = self._heard_as(self._wordings.intent_within(phrase.keys))
        return [Parse(intent)] if intent else []

    def _inexact(self, phrase: Phrase, context: DialogContext) -> list[IntentMatch]:
        framed, bare = self._guessed(phrase, context)
        if framed and self._is_plain(framed):
            return [self._reconsidered(framed[0], phrase, context).scored(UNLISTED_VALUE)]
        for words in self._wordings.values(phrase):
            if alone := ranked(self._samples.values.parses(words, context, guess=False)):
                return _scored(alone, PARTIAL)
        if self._is_stop(phrase):
            return [IntentMatch(STOP_INTENT, PARTIAL)]
        # A sample that breaks off before its slot is no value for another sample's bare slot.
        if bare and (intent := self._samples.unfilled.get(phrase.keys)):
            return [IntentMatch(intent, PARTIAL)]
        matches = self._paraphrases(phrase, context)
        if not matches:
            return self._last_resort(phrase, framed, bare)
        if matches[0].slots:
            return matches
        own = (p for p in framed + bare if p.intent == matches[0].intent)
        sample = next((parse for parse in own if not self._swallows_request(parse)), None)
        return [sample.scored(matches[0].score)] if sample else matches

    def _swallows_request(self, parse: Parse) -> bool:
        """Whether a guessed value has the intent's own words, as "save my address" for a {city}."""
        patterns = self._samples.patterns[parse.intent]
        guessed = (f for f in parse.guesses if f.value.fit is not Fit.FREE_TEXT)
        topical = {term for f in guessed for term in self._wordings.topics(f.words.keys)}
        return any(term in topical for pattern in patterns for term in terms_of(pattern))

    def _is_stop(self, phrase: Phrase) -> bool:
        """Whether it opens with "stop", in a skill that has no other use for the word."""
        opening, keys = self._wordings.opening(phrase)
        return opening == STOP_INTENT and self._samples.terms.isdisjoint(terms(keys))

    def _last_resort(
        self, phrase: Phrase, framed: list[Parse], bare: list[Parse]
    ) -> list[IntentMatch]:
        """Alexa would rather fill a slot with strange words than fall back, within reason."""
        likely = [
            parse for parse in framed if _is_short(parse) or self._has_own_topic(parse, phrase)
        ]
        if likely:
            return _scored(likely, LAST_RESORT)
        if opening := self._heard_as(self._wordings.opening(phrase)[0]):
            return [IntentMatch(opening, LAST_RESORT)]
        return _scored(bare, LAST_RESORT)

    def _has_own_topic(self, parse: Parse, phrase: Phrase) -> bool:
        """Whether the words around its slots are more than grammar."""
        in_slots = {key for filled in parse.filled for key in filled.words.keys}
        return not (in_slots | self._wordings.function_words).issuperset(phrase.keys)

    def _reconsidered(self, parse: Parse, phrase: Phrase, context: DialogContext) -> Parse:
        """Unlisted words may belong to one of the intent's other slots, or to several."""
        if len(parse.filled) == len(self._samples.slots[parse.intent]):
            return parse
        tagged = self._paraphrase_matcher.tagger.tag(parse.intent, phrase, context)
        return tagged if len(tagged.filled) >= len(parse.filled) else parse

    def _guessed(self, phrase: Phrase, context: DialogContext) -> tuple[list[Parse], list[Parse]]:
        """Samples with unlisted values: those with words around the slots, and short bare ones."""
        framed: list[Parse] = []
        bare: list[Parse] = []
        for words in self._wordings.requests(phrase):
            for parse in self._samples.tree.parses(words, context, guess=True):
                if parse.slot_words < len(words):
                    framed.append(parse)
                elif len(parse.guesses) == 1 and _is_short(parse):
                    bare.append(parse)
        return ranked(framed, context.intent), ranked(bare, context.intent)

    def _is_plain(self, parses: list[Parse]) -> bool:
        """Whether the best parse has no rival, and its unlisted values hide no other request."""
        best = parses[0]
        if any(other.rank == best.rank and other.intent != best.intent for other in parses):
            return False
        return _is_short(best) and all(
            filled.value.fit is Fit.FREE_TEXT
            or self._samples.terms.isdisjoint(terms(filled.words.keys))
            for filled in best.guesses
        )

    def _paraphrases(self, phrase: Phrase, context: DialogContext) -> list[IntentMatch]:
        # A yes or a number that nothing has taken so far is no paraphrase of anything.
        wording = self._wordings.intent_of(phrase.keys)
        is_number = parse_number(phrase.heard, self._model.locale) is not None
        if wording in YES_OR_NO or is_number or not self._samples.patterns:
            return []
        matches = self._paraphrase_matcher.matches(phrase, context)
        # Nor is one built-in intent a paraphrase of another: "start over" does not mean "stop".
        return [match for match in matches if not (wording and match.intent.startswith("AMAZON."))]

    def _heard_as(self, built_in: str | None) -> str | None:
        """The model's intent for a built-in one: itself, or the skill's own of the same meaning."""
        if built_in is None or built_in in ALWAYS_UNDERSTOOD or self._model.intent(built_in):
            return built_in
        return self._stand_ins.get(built_in)

    @cached_property
    def _stand_ins(self) -> dict[str, str]:
        """An intent with the sample "yes" stands in for AMAZON.YesIntent, and so on."""
        stand_ins: dict[str, str] = {}
        for keys, built_in in self._wordings.plainest.items():
            for intent, patterns in self._samples.patterns.items():
                if keys in patterns:
                    stand_ins.setdefault(built_in, intent)
        return stand_ins

    def _new_question(self, intent_name: str | None, slot_name: str | None) -> SlotQuestion | None:
        intent = self._model.intent(intent_name or "")
        slot = intent.slot(slot_name or "") if intent else None
        return SlotQuestion(intent, slot, self._types, self._wordings) if intent and slot else None

    @cached_property
    def _samples(self) -> Samples:
        return Samples(self._model, self._types)

    @cached_property
    def _respeller(self) -> Respeller | None:
        return respeller_for(self._model, self._types)

    @cached_property
    def _paraphrase_matcher(self) -> "ParaphraseMatcher":
        from skillsleuth.emulator.nlu.paraphrases import ParaphraseMatcher

        try:
            embedder = self._engines.embedder_for(self._language)
        except DamagedModelError:
            raise
        except EngineMissingError as error:
            embedder, self._lexical_because = None, str(error)
        return ParaphraseMatcher(self._model, self._samples, self._types, embedder)


def _is_short(parse: Parse) -> bool:
    return all(
        filled.value.fit is Fit.FREE_TEXT
        or word_count(filled.words.keys) <= SHORT_PHRASE * len(filled.value.fills)
        for filled in parse.guesses
    )


def _scored(parses: list[Parse], score: float) -> list[IntentMatch]:
    """Each intent's best parse."""
    best: dict[str, Parse] = {}
    for parse in parses:
        best.setdefault(parse.intent, parse)
    return [parse.scored(score) for parse in best.values()]
