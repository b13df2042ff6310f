"""Built-in intents in their everyday wordings, and the filler that people put around a request."""

from collections.abc import Iterable, Iterator
from functools import cache

from skillsleuth.corpora.builtins import built_in_intents, cue_lists, intent_wordings, word_list
from skillsleuth.emulator.nlu.phrases import Keys, Phrase, keys_of

STOP_INTENT = "AMAZON.StopIntent"
ALWAYS_UNDERSTOOD = (STOP_INTENT, "AMAZON.CancelIntent", "AMAZON.HelpIntent")
YES_OR_NO = ("AMAZON.YesIntent", "AMAZON.NoIntent")


class PhraseList:
    def __init__(self, texts: Iterable[str]) -> None:
        self._phrases = frozenset(filter(None, map(keys_of, texts)))
        self._firsts = {keys[0] for keys in self._phrases}
        self._longest = max(map(len, self._phrases), default=0)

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
        self.courtesies = PhraseList(word_list("courtesies", locale))
        self.lead_ins = PhraseList(word_list("courtesies", locale) + word_list("lead_ins", locale))
        self.conjunctions = _words("conjunctions", locale)
        self.function_words = _words("function_words", locale)
        self._padding = _words("padding", locale) | _words("courtesies", locale)
        self._intents: dict[Keys, str] = {}
        self.plainest: dict[Keys, str] = {}
        for intent in built_in_intents(locale):
            wordings = [keys_of(wording) for wording in intent_wordings(intent, locale)]
            self.plainest[wordings[0]] = intent
            self._intents = dict.fromkeys(wordings, intent) | self._intents
        self._all = PhraseList(" ".join(keys) for keys in self._intents)
        self._cues = [PhraseList(some) for some in cue_lists("cues", locale)]
        self._openings = [PhraseList(some) for some in cue_lists("openings", locale)]

    def intent_of(self, keys: Keys) -> str | None:
        return self._intents.get(keys)

    def intent_within(self, keys: Keys) -> str | None:
        """For words that are wordings and padding only: "no no stop that now" is a stop."""
        intent = None
        while keys:
            length = self._all.opening(keys)
            if not length and keys[0] not in self._padding:
                return None
            # "yes" and "no" also pad: they give way to any other request, and to the first answer.
            if length and (intent is None or self._intents[keys[:length]] not in YES_OR_NO):
                intent = self._intents[keys[:length]]
            keys = keys[length or 1 :]
        return intent

    def opening(self, phrase: Phrase) -> tuple[str | None, Keys]:
        """A plainest wording that opens the phrase, as in "stop the story", and its intent."""
        *_, request = self.trimmings(phrase, self.courtesies)
        for length in range(1, len(request)):
            if intent := self.plainest.get(request.keys[:length]):
                return intent, request.keys[:length]
        return None, ()

    def cues(self, keys: Keys) -> list[bool]:
        """Which cues the words hold, then which one way they open; "some other way" is the last."""
        while length := self.courtesies.opening(keys):
            keys = keys[length:]
        opens = [bool(opening.opening(keys)) for opening in self._openings]
        way = [*opens, True].index(True)
        held = [cue.is_in(keys) for cue in self._cues]
        return held + [index == way for index in range(len(opens) + 1)]

    def trimmings(self, phrase: Phrase, openers: PhraseList) -> Iterator[Phrase]:
        """The phrase, then with more and more of its filler taken off. None is empty."""
        tails = [len(phrase)]
        while 0 < (length := self.courtesies.ending(phrase.keys[: tails[-1]])) < tails[-1]:
            tails.append(tails[-1] - length)
        start = 0
        while start < len(phrase):
            yield from (phrase.part(start, end) for end in tails if start < end)
            start += openers.opening(phrase.keys[start:]) or len(phrase)


def _words(name: str, locale: str) -> frozenset[str]:
    return frozenset(key for text in word_list(name, locale) for key in keys_of(text))


wordings_of = cache(Wordings)
