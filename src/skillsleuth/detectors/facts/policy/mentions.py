"""Where a sentence names the user's data, as opposed to "contact us by email" or "IP address"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from skillsleuth.corpora.data_types import data_types
from skillsleuth.corpora.policy_phrases import any_listed, any_of, pattern, phrases

CONTEXT = 70  # characters looked at on each side of a wording

_PREDICATE = re.compile(r"$|[:(|;]|(?:is|are|will)\b")
# What may stand between two members of a list, an unknown member included.
_LIST_GAP = re.compile(
    r"(?: ?\([^()]{0,40}\))?(?:, ?[\w']{1,20}(?: \w{1,20}){0,2}(?=,| and| or)){0,2}"
    r"(?:[\s,;/&•*]|\(\w{1,3}\)|\b(?:and|or|nor|as well as|an?|the|your|their)\b){0,8}",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class PolicyMention:
    """A `data_type` of None stands for personal data as a whole."""

    data_type: str | None
    start: int
    end: int
    coarse: bool = False


def find_mentions(sentence: str) -> list[PolicyMention]:
    """The data types that an unhyphenated sentence names."""
    candidates = list(_candidates(sentence))
    return [
        mention
        for run in _lists(candidates, sentence)
        if len({member.data_type for member in run}) > 1
        or any(_stands_alone(member, sentence) for member in run)
        for mention in run
    ]


def find_blankets(sentence: str) -> list[PolicyMention]:
    """The phrases that speak of all personal data, such as "any user information"."""
    return [
        PolicyMention(None, *match.span())
        for match in _blanket().finditer(sentence)
        if not _ending_in("blanket.narrowed_before").search(_before(sentence, match.start()))
        and not pattern("blanket.narrowed_after").match(_after(sentence, match.end()))
    ]


def _candidates(sentence: str) -> Iterator[PolicyMention]:
    for match in _wordings().finditer(sentence):
        name = str(match.lastgroup).partition("__")[0]
        before, after = _before(sentence, match.start()), _after(sentence, match.end())
        keys = ("any", name) if _ambiguous().fullmatch(match[0]) else ("any",)
        if not (
            _ending_in(*_decoys("before", keys)).search(before)
            or _starting_with(*_decoys("after", keys)).match(after)
        ):
            coarse = bool(pattern("mentions.coarse").fullmatch(match[0]))
            yield PolicyMention(name, *match.span(), coarse)


def _lists(mentions: list[PolicyMention], sentence: str) -> list[list[PolicyMention]]:
    runs: list[list[PolicyMention]] = []
    for mention in mentions:
        if runs and _LIST_GAP.fullmatch(sentence, runs[-1][-1].end, mention.start):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    return runs


def _stands_alone(mention: PolicyMention, sentence: str) -> bool:
    """Whether a wording is plainly the user's data without other data types beside it."""
    wording = sentence[mention.start : mention.end]
    if not _ambiguous().fullmatch(wording):
        return True
    before, after = _before(sentence, mention.start), _after(sentence, mention.end)
    if pattern("mentions.devices").fullmatch(wording):
        return before.endswith(":")
    if _owned().search(before) or pattern("mentions.owned_by").match(after):
        return True
    is_subject = before.lower() in ("", "the") and _PREDICATE.match(after)
    is_qualifier = pattern("mentions.data_nouns").match(after) and mention.data_type != "name"
    return bool(is_subject or is_qualifier or _introduced().search(before))


def _before(sentence: str, start: int) -> str:
    return sentence[max(start - CONTEXT, 0) : start].rstrip()


def _after(sentence: str, end: int) -> str:
    return sentence[end : end + CONTEXT].lstrip()


def _decoys(side: str, keys: tuple[str, ...]) -> list[str]:
    return [f"decoys.{side}.{key}" for key in keys if key in phrases(f"decoys.{side}")]


@cache
def _wordings() -> re.Pattern[str]:
    """Longest first, so that "email address" is not also an address. Groups name the types."""
    pairs = [(wording, kind) for kind in data_types() for wording in phrases(f"types.{kind}")]
    pairs += [
        (wording, name)
        for name in phrases("mentions.wordings")
        for wording in phrases(f"mentions.wordings.{name}")
    ]
    pairs.sort(key=lambda pair: -len(pair[0]))
    groups = (
        f"{re.escape(wording)}(?:e?s)?(?P<{name}__{index}>)"
        for index, (wording, name) in enumerate(pairs)
    )
    return re.compile(any_of(groups), re.IGNORECASE)


@cache
def _ambiguous() -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(phrases('mentions.ambiguous'))})(?:e?s)?", re.IGNORECASE)


@cache
def _ending_in(*keys: str) -> re.Pattern[str]:
    return re.compile(rf"{any_listed(*keys)}$", re.IGNORECASE)


@cache
def _starting_with(*keys: str) -> re.Pattern[str]:
    """Unlike `pattern`, it lets a phrase end inside a word, as ": 5" does in ": 555 0100"."""
    listed = "|".join(phrase for key in keys for phrase in phrases(key))
    return re.compile(rf"(?:{listed})(?:(?<![a-z])|(?![a-z]))", re.IGNORECASE)


@cache
def _owned() -> re.Pattern[str]:
    owner, adjective = any_listed("mentions.owners"), any_listed("mentions.adjectives")
    return re.compile(rf"{owner}(?: {adjective}){{0,3}}$", re.IGNORECASE)


@cache
def _introduced() -> re.Pattern[str]:
    opener = any_listed("verbs.collecting", "verbs.handling", "mentions.introducers")
    adjective = any_listed("mentions.adjectives")
    return re.compile(
        rf"(?:{opener},?|[:(]|^no)(?: (?:an?|the|any|no|only))?(?: {adjective}){{0,2}}$", re.I
    )


@cache
def _blanket() -> re.Pattern[str]:
    personal, neutral = any_listed("blanket.personal"), any_listed("blanket.neutral")
    noun, verb = any_listed("blanket.nouns"), any_listed("verbs.collecting", "verbs.handling")
    modifiers = rf"(?:(?:{personal}|{neutral}),? )"
    qualified = rf"(?:{personal}|\b(?:any|no)) {modifiers}{{0,6}}{noun}"
    return re.compile(rf"{qualified}|{verb} {noun}|{any_listed('blanket.alone')}", re.IGNORECASE)
