"""Finding a skill's name in what was said, and the request that came with it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from skillsleuth.corpora.builtins import invocation_phrases, word_list
from skillsleuth.emulator.nlu.phrases import Keys, Phrase, keys_of
from skillsleuth.emulator.nlu.wordings import PhraseList


@dataclass(frozen=True, slots=True)
class Invocation:
    """The readings of the request, likeliest first; none for a bare launch."""

    requests: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Frames:
    """The words that a locale's templates put around the name and the request."""

    padding: PhraseList
    before_name: PhraseList
    after_name: PhraseList
    before_request: PhraseList
    asking: PhraseList  # before a request that comes before the name
    after_request: PhraseList


@lru_cache(maxsize=4096)
def parse_invocation(text: str, invocation_name: str, locale: str) -> Invocation | None:
    """None if the text does not hold the name."""
    phrase, frames = Phrase.of(text, locale), _frames(locale)
    if not (places := list(_places(phrase.keys, keys_of(invocation_name, locale)))):
        return None
    # A name can be a launch word or recur in the request, so prefer the place after a launch word.
    launched = (place for place in places if frames.before_name.ending(phrase.keys[: place[0]]))
    start, end = next(launched, places[0])
    before = _unpadded(phrase.part(0, start), frames)
    after = phrase.part(end, len(phrase))
    if not _unpadded(after, frames) or _unpadded(after, frames).keys in frames.after_name:
        if not before or frames.before_name.ending(before.keys):
            return Invocation()
        connector = frames.after_request.ending(before.keys)
        request = before.part(0, len(before) - connector)
        readings = [
            request.part(frames.asking.opening(request.keys), len(request)),
            request,
            before,
        ]
        if not connector:  # "give me today's <name>": the name is part of the request
            readings.insert(0, _unpadded(phrase, frames))
    else:
        request = after.part(frames.before_request.opening(after.keys), len(after))
        closing = frames.after_request.ending(request.keys) if request.keys != after.keys else 0
        readings = [request, request.part(0, len(request) - closing), after]
    heard = (reading.heard for reading in readings)
    return Invocation(tuple(dict.fromkeys(filter(None, heard))))


def _places(keys: Keys, name: Keys) -> Iterator[tuple[int, int]]:
    """Spaces do not count, so "a. b. c." is "ABC" and "story time" is "Storytime"."""
    wanted = "".join(name)
    for start in range(len(keys)):
        joined = ""
        for end in range(start, len(keys)):
            joined += keys[end]
            if joined == wanted:
                yield start, end + 1
            if not wanted.startswith(joined):
                break


def _unpadded(phrase: Phrase, frames: _Frames) -> Phrase:
    start, end = 0, len(phrase)
    while length := frames.padding.opening(phrase.keys[start:end]):
        start += length
    while length := frames.padding.ending(phrase.keys[start:end]):
        end -= length
    return phrase.part(start, end)


@cache
def _frames(locale: str) -> _Frames:
    phrases = invocation_phrases(locale)
    before_name, after_name, before_request, asking, after_request = [], [], [], [], []
    for template in phrases.launch:
        before, _, after = template.partition("{name}")
        before_name.append(before)
        after_name.append(after)
    for template in phrases.one_shot:
        before, _, after = template.partition("{name}")
        if "{request}" in before:
            verb, _, connector = before.partition("{request}")
            asking.append(verb)
            after_request.append(connector)
            after_name.append(after)
        else:
            connector, _, closing = after.partition("{request}")
            before_name.append(before)
            before_request.append(connector)
            after_request.append(closing)
    before_name += [f"{verb} {a}" for verb in before_name for a in word_list("articles", locale)]
    after_name += word_list("skill_nouns", locale)
    padding = [*phrases.wake_words, *word_list("courtesies", locale)]
    lists = padding, before_name, after_name, before_request, asking, after_request
    return _Frames(*(PhraseList.of(texts, locale) for texts in lists))
