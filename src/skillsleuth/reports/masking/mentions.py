"""Whether words that spell a name mean it.

In a large run nearly every word is some skill's name. Words that no dictionary knows are always a
name. Ordinary ones are a name where they are written or introduced as one, and a skill's own
names need less of that than other skills' do.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from skillsleuth.corpora.rules import catalogue, topic_clauses
from skillsleuth.model.action import Wordless, spelled
from skillsleuth.reports.masking.names import NameKind, Names, Spelling
from skillsleuth.reports.masking.words import (
    COMMON,
    DICTIONARY_LANGUAGES,
    FAMILIAR,
    FUNCTION_WORD,
    any_of,
    commonness,
    is_english,
    is_unspaced,
    masking_entry,
    tokens,
    word_set,
)

_CONTEXT = 60  # characters looked at either side
_SHORTEST_INSIDE = 4  # letters of a name that is part of an identifier
_COMMONEST_NAME = 5.5  # John is just under it
_LONGEST_WORD = 4  # characters by which a Japanese word may reach past a name
# The platform's identifiers and SSML's tags, and what a user does without words.
_RESERVED = re.compile(
    r"\bAMAZON\.[A-Z]\w+|\balexa::?[\w:.]+|\bAlexa(?:\.[A-Z]\w+){2,}"
    r"|</?(?:amazon:\w+|speak|audio|break|emphasis|lang|mark|prosody|say-as|sub|voice|[psw])"
    rf"(?= ?/?>| [\w:-]+=)|{'|'.join(map(spelled, Wordless))}"
)
_QUOTED = re.compile(r'"[^"]*"|“[^“”]*”')
_BREAK = re.compile(r"[.,;:!?]\s")
_SENTENCE_BEGINS = re.compile(r"(?:^|[.!?:\n•*>]|\s-|\d\))[\s\"'“‘¿¡(-]*$")
_ITEM_BEGINS, _ITEM_ENDS = re.compile(r"[\n:•*-] *$"), re.compile(r" *(?:[\n,.•*\"”]|$)")
_CAPITAL_BEFORE = re.compile(r"\w[ ,]+[A-Z]\w*(?: |, | & )$|\w$")
_CAPITAL_AFTER = re.compile(r" [A-Z][a-z]|\w")
_CONTRACTED = re.compile(r"\w['’](?:s|t|d|m|ll|re|ve)\b", re.IGNORECASE)
_WORD = re.compile(r"\w+(?:['’]\w+)?")
_SAYING = re.compile(r"(?i)\b(?:say|saying|or|ask for)\W{1,3}$")


@dataclass(frozen=True, slots=True)
class _Occurrence:
    """A spelling in its text. `words` are as written there, and `levels` their commonness."""

    before: str
    written: str
    after: str
    words: list[str]
    levels: list[float]

    @property
    def content(self) -> list[str]:
        pairs = zip(self.words, self.levels, strict=True)
        return [word for word, level in pairs if level < FUNCTION_WORD]

    @property
    def is_capitalised(self) -> bool:
        cased = [word for word in self.content or self.words if not word.isdecimal()]
        return bool(cased) and all(word[0].isupper() for word in cased)

    @property
    def begins_sentence(self) -> bool:
        return bool(_SENTENCE_BEGINS.search(self.before))

    @property
    def is_title(self) -> bool:
        """With a capital on its first word alone, as most languages write one."""
        is_item = bool(_ITEM_ENDS.match(self.after) and _ITEM_BEGINS.search(self.before))
        return self.written[0].isupper() and (is_item or not self.begins_sentence)

    def follows(self, cue: str) -> bool:
        return bool(_cues()[cue].search(self.before))


def mentions(text: str, own: Names, run: Names, language: str, is_ours: bool) -> list[Spelling]:
    """In order, the longest first. `is_ours` marks a message, which is a skill's only in quotes."""
    words = tokens(text)
    reserved, quoted = _covered(_RESERVED, text), _covered(_QUOTED, text) if is_ours else set()
    found: list[Spelling] = []
    taken: set[int] = set()
    for names in (own, run):
        for spelling in names.spellings(text, words, language):
            place = None if spelling.start in reserved else _occurrence(text, spelling, language)
            in_message = is_ours and spelling.start not in quoted
            if place is None or (all(place.levels) and _straddles(spelling, taken)):
                continue
            if _is_meant(place, spelling, names is own, language, in_message):
                found.append(spelling)
                taken.update(range(spelling.start + 1, spelling.end))
    return sorted(found, key=lambda spelling: (spelling.start, -spelling.end))


def _straddles(spelling: Spelling, taken: set[int]) -> bool:
    """As "trivia game" does in "Owl Trivia game". `taken` are the positions inside names."""
    return spelling.start in taken or spelling.end in taken


def _covered(pattern: re.Pattern[str], text: str) -> set[int]:
    return {at for match in pattern.finditer(text) for at in range(*match.span())}


def _occurrence(text: str, spelling: Spelling, language: str) -> _Occurrence | None:
    """None where it would cut into a word."""
    start, end = spelling.start, spelling.end
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    written = text[start:end]
    words = [text[word.start : word.end] for word in spelling.words]
    if is_unspaced(written) or is_unspaced(written[-1]):
        if any(commonness(word, language) for word in _around(before, written, after)):
            return None
    else:
        is_inside = before[-1:].isalnum() or after[:1].isalnum()
        if is_inside and len(written) < _SHORTEST_INSIDE and (before[-1:] + after[:1]).isascii():
            return None
        if _CONTRACTED.match(before[-2:] + written) and not before[-1:].isalnum():
            return None
        if after[:2].lower() in ("'t", "’t"):
            return None
    is_code = written.isalnum() and written[0].isalpha() and written[-1].isdecimal()  # as in MP3
    if _CONTRACTED.search(written):
        words = [word.replace("’", "'").removesuffix("'s") for word in _WORD.findall(written)]
    elif is_code or all(len(word) == 1 for word in words):  # spelt out, or in an unspaced script
        words = ["".join(words)]
    levels = [commonness(word, language) for word in words]
    gaps = (text[one.end : other.start] for one, other in pairwise(spelling.words))
    if all(levels) and not spelling.name.has_punctuation and any(map(_BREAK.search, gaps)):
        return None
    return _Occurrence(before, written, after, words, levels)


def _around(before: str, written: str, after: str) -> Iterator[str]:
    for left in range(min(len(before), _LONGEST_WORD) + 1):
        for right in range(not left, min(len(after), _LONGEST_WORD) + 1):
            yield before[len(before) - left :] + written + after[:right]


def _is_meant(
    place: _Occurrence, spelling: Spelling, is_own: bool, language: str, in_message: bool
) -> bool:
    kind = spelling.name.kind
    is_rule_text = f" {' '.join(word.key for word in spelling.words)} " in _rule_words()
    if in_message and is_rule_text:
        return False
    if len(place.written) == 1 and not is_unspaced(place.written):
        return is_own and (place.follows("verb") or place.follows("naming"))
    if not all(place.levels):
        return True
    if is_unspaced(place.written):
        is_marked = bool(_cues()["unspaced_after"].match(place.after))
        return is_marked or (is_own and kind is not NameKind.PIECE)
    if kind is NameKind.PIECE:
        is_proper = not is_english(place.written.lower()) and place.levels[0] < FUNCTION_WORD
        return is_own and is_proper and place.is_capitalised
    if in_message:
        if len(place.words) > 1:
            return is_own or (place.is_capitalised and len(place.content) > 1)
        return is_own and place.is_capitalised and not place.begins_sentence
    is_called = place.follows("launch") or place.follows("naming")
    if kind is NameKind.SKILL and is_called and (place.content or _ITEM_ENDS.match(place.after)):
        return True
    if is_own:
        return _is_own_name(place, kind)
    if len(place.content) > 1:
        return _is_phrase_name(place, language, is_rule_text)
    return _is_single_name(place, kind, language)


def _is_phrase_name(place: _Occurrence, language: str, is_rule_text: bool) -> bool:
    """Another skill's name of several words is one, unless anybody might say them."""
    if place.is_capitalised or place.is_title:
        return True
    if is_rule_text:
        return False
    is_identifier = not any(map(str.isspace, place.written))
    is_introduced = place.follows("mention") or _cues()["credit"].match(place.after)
    has_proper = language in DICTIONARY_LANGUAGES and any(
        level < _COMMONEST_NAME and word.isalpha() and not is_english(word.lower())
        for word, level in zip(place.words, place.levels, strict=True)
    )
    return bool(is_identifier or is_introduced or has_proper or min(place.levels) < FAMILIAR)


def _is_own_name(place: _Occurrence, kind: NameKind) -> bool:
    if len(place.words) > 1 or place.follows("verb") or _cues()["after"].match(place.after):
        return not place.written.isdecimal()
    is_noun = kind is NameKind.SURNAME and is_english(place.written.lower())  # as Baker
    if place.levels[0] < COMMON and not is_noun:
        return True
    is_in_path = place.before[-1:] in ("/", "_") or re.match(r"[/_]|\.[a-z]", place.after)
    if is_in_path:
        return not place.written.isdecimal()
    return place.is_capitalised and not _SAYING.search(place.before)


def _is_single_name(place: _Occurrence, kind: NameKind, language: str) -> bool:
    """Another skill's name or surname that is one ordinary word, with or without an article."""
    word, level = place.written, place.levels[0]
    is_proper = language in DICTIONARY_LANGUAGES and level < COMMON and not is_english(word.lower())
    if is_proper and len(place.words) == 1:
        return place.is_capitalised or place.follows("mention")
    if not place.is_capitalised or not place.content:
        return False
    if place.follows("mention") or _cues()["after"].match(place.after):
        return True
    if _SAYING.search(place.before):
        return False
    if len(place.words) > 1:
        return all(word[0].isupper() for word in place.words)
    if level >= (FAMILIAR if kind is NameKind.SKILL else _COMMONEST_NAME):
        return False
    if kind is not NameKind.SKILL:
        if not is_english(word.lower()) or place.after[:2] in ("'s", "’s"):
            return True
    elif masking_entry("capitalised_nouns", language):
        return False
    in_title = _CAPITAL_BEFORE.search(place.before) or _CAPITAL_AFTER.match(place.after)
    return not (in_title or word.isupper() or place.begins_sentence)


@cache
def _cues() -> dict[str, re.Pattern[str]]:
    verb = rf"{any_of('launch')}(?: {any_of('joint')})?"
    quote = r"[\s\"'“‘«„]{1,3}$"
    patterns = {
        "launch": rf"\b{any_of('wake_words')}\W{{1,3}}{verb}{quote}",
        "verb": rf"\b{verb}{quote}",
        "naming": rf"\b{any_of('naming')}{quote}",
        "mention": rf"\b(?:{verb}|{any_of('mention')}){quote}",
        "after": rf"[\"'”’]? {any_of('after')}(?!\w)",
        "credit": rf"[\"'”’]?,? (?:{any_of('after')}(?!\w)|by (?!the |an? |\w+ing ))",
        "unspaced_after": any_of("unspaced_after"),
    }
    return {name: re.compile(pattern, re.IGNORECASE) for name, pattern in patterns.items()}


@cache
def _rule_words() -> str:
    """What our own rules say, as words between spaces."""
    texts = [*word_set("stock_phrases"), *(t.does for t in topic_clauses().values())]
    for rule, entry in catalogue().items():
        texts += rule, entry["title"], entry["clause"], entry["fix"]
    return "|".join(f" {' '.join(word.key for word in tokens(text))} " for text in texts)
