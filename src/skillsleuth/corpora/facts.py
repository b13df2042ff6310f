"""The word lists, patterns, examples and weights behind the fact detectors.

The notation of patterns is explained in data/facts/fragments.toml.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import Any, Generic, TypeVar

from skillsleuth.corpora import load
from skillsleuth.corpora.data_types import Group, data_types
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE

FOLDER = load.DATA / "facts"
CUE_FILES = ("promotion", "health", "content", "topics", "toxicity", "other_languages")
# A head scores from about -1 to 1, and zero far from every example. That must mean no.
MARGIN = 0.15

# Folded text has these for en and em dashes. A class with a character beyond Latin-1 is slow to
# compile, and this one stands for every space in every pattern.
_EN_DASH, _EM_DASH = "\x96", "\x97"
_BETWEEN_WORDS = rf" ,:;\"()/{_EN_DASH}{_EM_DASH}-"
_SEPARATOR = rf"(?:[{_BETWEEN_WORDS}]++)"
_NOTATION = re.compile(r"~(\d+) | ")
_FRAGMENT = re.compile(r"<([a-z_]+)>")
_TOKEN = re.compile(r"\w+|[^\w\s.,'\"?!-]")

Item = TypeVar("Item")


def table(name: str) -> dict[str, Any]:
    return load.table(f"facts/{name}")


def lines(block: str) -> list[str]:
    """A multi-line value as a list, without blank lines and comments."""
    stripped = (line.strip() for line in block.splitlines())
    return [line for line in stripped if line and not line.startswith("# ")]


def fold(text: str) -> str:
    """Lower case of the same length, so that a span in one is a span in the other."""
    return text.replace("İ", "I").replace("–", _EN_DASH).replace("—", _EM_DASH).lower()


def _expand(block: str) -> str:
    either = "(?:" + "|".join(lines(block)) + ")"
    return _FRAGMENT.sub(lambda name: _expand(table("fragments")[name[1]]), either)


def _spell_out(mark: re.Match[str]) -> str:
    if most := mark[1]:
        return rf"(?:[^{_BETWEEN_WORDS}]++{_SEPARATOR}){{0,{most}}}?"
    return _SEPARATOR


@dataclass(frozen=True)
class PatternList:
    """Patterns for folded text, one a line. They are compiled when first needed."""

    source: str = ""

    @cached_property
    def regex(self) -> re.Pattern[str]:
        body = _NOTATION.sub(_spell_out, _expand(self.source))
        return re.compile(rf"(?<!\w){body}(?!\w)")

    def search(self, folded: str) -> re.Match[str] | None:
        return self.regex.search(folded) if self.source else None

    def find_all(self, folded: str) -> list[re.Match[str]]:
        return list(self.regex.finditer(folded)) if self.source else []


@cache
def wording(file: str, key: str) -> PatternList:
    return PatternList(table(file)[key])


class Gate(Generic[Item]):
    """Picks, by a sentence's words alone, the few items whose patterns are worth running."""

    def __init__(self, items: Iterable[tuple[str, Item]]) -> None:
        """Each item comes with its trigger words. `stem*` stands for any ending."""
        self._items: list[Item] = []
        self._by_trigger: dict[str, list[int]] = {}
        for index, (triggers, item) in enumerate(items):
            self._items.append(item)
            for trigger in triggers.split():
                self._by_trigger.setdefault(trigger, []).append(index)
        self._opened_by = lru_cache(maxsize=50_000)(self._look_up)

    def pick(self, folded: str) -> list[Item]:
        opened = set(chain.from_iterable(map(self._opened_by, _TOKEN.findall(folded))))
        return [self._items[index] for index in sorted(opened)]

    def _look_up(self, token: str) -> tuple[int, ...]:
        stems = (f"{token[:end]}*" for end in range(1, min(len(token), 16) + 1))
        return tuple(i for key in (token, *stems) for i in self._by_trigger.get(key, ()))


@dataclass(frozen=True, slots=True)
class Cue:
    """One way to a fact: `sure` wordings state it, and `maybe` ones do if the `head` agrees.

    The keys are explained in data/facts/promotion.toml.
    """

    kind: str
    detail: str
    head: str
    margin: float
    sure: PatternList
    maybe: PatternList
    unless: PatternList
    unless_anywhere: PatternList
    if_anywhere: PatternList
    data_type: str
    language: str


@cache
def cues(*, description: bool) -> Gate[Cue]:
    """The cues for a listing's prose, or for a skill's output."""
    scope = "description" if description else "output"
    return Gate(
        (entry["gate"], _cue(entry, table(name).get("unless", "")))
        for name in CUE_FILES
        for entry in table(name)["cue"]
        if entry.get("only", scope) == scope
    )


def _cue(entry: Mapping[str, Any], shared_unless: str) -> Cue:
    kind, detail = entry["kind"], entry.get("detail", "")
    return Cue(
        kind,
        detail,
        head=entry.get("head", detail or kind),
        margin=entry.get("margin", MARGIN),
        sure=PatternList(entry.get("sure", "")),
        maybe=PatternList(entry.get("maybe", "")),
        unless=PatternList(f"{shared_unless}\n{entry.get('unless', '')}".strip()),
        unless_anywhere=PatternList(entry.get("unless_anywhere", "")),
        if_anywhere=PatternList(entry.get("if_anywhere", "")),
        data_type=entry.get("data_type", ""),
        language=entry.get("language", DEFAULT_LANGUAGE),
    )


@dataclass(frozen=True, slots=True)
class SpokenType:
    """How a data type comes up in talk.

    `owned` nouns count only as somebody's ("your name"), `bare` ones always ("a zip code"), and
    `asks` are the questions that use no such noun ("how old are you").
    """

    name: str
    group: Group
    owned: PatternList
    bare: PatternList
    asks: PatternList


@cache
def spoken_types() -> Gate[SpokenType]:
    def read(entry: Mapping[str, Any]) -> SpokenType:
        wordings = (PatternList(entry.get(key, "")) for key in ("owned", "bare", "asks"))
        return SpokenType(entry["name"], data_types()[entry["name"]].group, *wordings)

    return Gate((entry["gate"], read(entry)) for entry in table("requests")["type"])


def word_set(file: str, key: str) -> frozenset[str]:
    return load.words(f"facts/{file}", key)
