"""Built-in intents in their everyday wordings, and the filler that people put around a request."""

from collections.abc import Iterable, Iterator
from functools import cache

from skillsleuth.corpora.builtins import (
    built_in_intents,
    cue_lists,
    grammar_of,
    intent_wordings,
    invocation_phrases,
    word_list,
)
from skillsleuth.emulator.nlu.phrases import Keys, Phrase, keys_of, terms, word_count

STOP_INTENT = "AMAZON.StopIntent"
ALWAYS_UNDERSTOOD = (STOP_INTENT, "AMAZON.CancelIntent", "AMAZON.HelpIntent")
YES_OR_NO = ("AMAZON.YesIntent", "AMAZON.NoIntent")


class PhraseList:
    def __init__(self, phrases: Iterable[Keys]) -> None:
        self._phrases = frozenset(filter(None, phrases))
        self._firsts = {keys[0] for keys in self._phrases}
        self._longest = max(map(len, self._phrases), default=0)

    @classmethod
    def of(cls, texts: Iterable[str], locale: str) -> "PhraseList":
        return cls(keys_of(text, locale) for text in texts)

    def __contains__(self, keys: Keys) -> bool:
        return keys in self._phrases

    def opening(self, keys: Keys) -> int:
        """The length of the longest phrase that the keys begin with, or 0."""
        lengths = range(min(self._longest, len(keys)), 0, -1)
        return next((n for n in lengths if keys[:n] in self._phrases), 0)

    def is_in(self, keys: Keys) -> bool:
        return any(self.opening(keys[n:]) for n, key in enumerate(keys) if key in self._firsts)

    def ending(self, keys: Keys) -> int:
        lengths = range(min(self._longest, len(keys)), 0, -1)
        return next((n for n in lengths if keys[-n:] in self._phrases), 0)


class Wordings:
    """What one locale says, whatever the skill."""

    def __init__(self, locale: str) -> None:
        self.locale = locale
        courtesies = word_list("courtesies", locale)
        self._courtesies = PhraseList.of(courtesies, locale)
        self._lead_ins = PhraseList.of(courtesies + word_list("lead_ins", locale), locale)
        self._lead_outs = PhraseList.of(courtesies + word_list("lead_outs", locale), locale)
        self._exits = PhraseList.of(invocation_phrases(locale).exit, locale)
        self._is_verb_last = grammar_of(locale).verb_last
        self.conjunctions = _words("conjunctions", locale)
        self.function_words = _words("function_words", locale)
        padding = " ".join(word_list("padding", locale) + courtesies)
        self._padding = PhraseList.of(padding.split(), locale)
        self._intents: dict[Keys, str] = {}
        self.plainest: dict[Keys, str] = {}
        for intent in built_in_intents(locale):
            wordings = [keys_of(wording, locale) for wording in intent_wordings(intent, locale)]
            self.plainest[wordings[0]] = intent
            self._intents = dict.fromkeys(wordings, intent) | self._intents
        self._all = PhraseList(self._intents)
        self._cues = [PhraseList.of(some, locale) for some in cue_lists("cues", locale)]
        self._openings = [PhraseList.of(some, locale) for some in cue_lists("openings", locale)]

    def intent_of(self, keys: Keys) -> str | None:
        return self._intents.get(keys)

    def agrees(self, text: str) -> bool | None:
        """None for words that are neither a yes nor a no."""
        intent = self.intent_of(keys_of(text, self.locale))
        return intent == YES_OR_NO[0] if intent in YES_OR_NO else None

    def is_exit(self, text: str) -> bool:
        return keys_of(text, self.locale) in self._exits

    def intent_within(self, keys: Keys) -> str | None:
        """For words that are wordings and padding only: "no no stop that now" is a stop."""
        intent = None
        while keys:
            length, padding = self._all.opening(keys), self._padding.opening(keys)
            if not (length or padding):
                return None
            # "yes" and "no" also pad: they give way to any other request, and to the first answer.
            if length and (intent is None or self._intents[keys[:length]] not in YES_OR_NO):
                intent = self._intents[keys[:length]]
            keys = keys[length or padding :]
        return intent

    def opening(self, phrase: Phrase) -> tuple[str | None, Keys]:
        """A plainest wording that opens the phrase, as in "stop the story", and its intent.

        Where the verb comes last, all but yes and no close the phrase instead.
        """
        *_, request = self.requests(phrase)
        if word_count(request.keys) < 2:
            return None, ()
        for length in range(1, len(request)):
            words = request.part(0, length)
            if (intent := self.plainest.get(words.keys)) in YES_OR_NO:
                return intent, words.keys
            words = request.part(-length, len(request)) if self._is_verb_last else words
            intent = self.plainest.get(words.keys)
            # The Spanish for "stop" is also the word for "for".
            if (
                intent
                and intent not in YES_OR_NO
                and self.topics(words.keys)
                and not words.cuts_a_word
            ):
                return intent, words.keys
        return None, ()

    def topics(self, keys: Keys) -> set[Keys]:
        """The terms that are more than grammar."""
        return {term for term in terms(keys) if not self.function_words.issuperset(term)}

    def cues(self, keys: Keys) -> list[bool]:
        """Which cues the words hold, then which one way they open; "some other way" is the last."""
        while length := self._courtesies.opening(keys):
            keys = keys[length:]
        edge = PhraseList.ending if self._is_verb_last else PhraseList.opening
        opens = [bool(opening.opening(keys) or edge(opening, keys)) for opening in self._openings]
        way = [*opens, True].index(True)
        held = [cue.is_in(keys) for cue in self._cues]
        return held + [index == way for index in range(len(opens) + 1)]

    def requests(self, phrase: Phrase) -> Iterator[Phrase]:
        """The phrase, then with more and more of its courtesies taken off. None is empty."""
        return _trimmings(phrase, self._courtesies, self._courtesies)

    def values(self, phrase: Phrase) -> Iterator[Phrase]:
        """The same, for all that is said around a value, as in "I think it's ..."."""
        return _trimmings(phrase, self._lead_ins, self._lead_outs)


def _trimmings(phrase: Phrase, openers: PhraseList, closers: PhraseList) -> Iterator[Phrase]:
    tails = [len(phrase)]
    while 0 < (length := closers.ending(phrase.keys[: tails[-1]])) < tails[-1]:
        tails.append(tails[-1] - length)
    start = 0
    while start < len(phrase):
        yield from (phrase.part(start, end) for end in tails if start < end)
        start += openers.opening(phrase.keys[start:]) or len(phrase)


def _words(name: str, locale: str) -> frozenset[str]:
    return frozenset(key for text in word_list(name, locale) for key in keys_of(text, locale))


wordings_of = cache(Wordings)
