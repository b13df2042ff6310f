"""What the equivalence filter knows of English requests, and the pairs that it is fitted on."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import NamedTuple

from skillsleuth.corpora import load

FOLDER = load.DATA / "equivalence"
WEIGHTS = FOLDER / "weights.toml"


class WordSense(NamedTuple):
    """Meanings of one `group` and `line` exclude each other."""

    group: str  # same, opposite, details or questions
    line: int
    side: int


class LabelledPair(NamedTuple):
    seed: str
    paraphrase: str
    label: str


@dataclass(frozen=True, slots=True)
class RequestLexicon:
    """wording.toml says what each is."""

    opening: re.Pattern[str]
    closing: re.Pattern[str]
    answer: re.Pattern[str]
    asking: re.Pattern[str]
    moods: Mapping[str, re.Pattern[str]]
    slips: tuple[re.Pattern[str], ...]
    rewrites: tuple[tuple[re.Pattern[str], str], ...]
    symbols: Mapping[int, str]
    empty: frozenset[str]
    light: frozenset[str]
    negations: frozenset[str]
    refusals: frozenset[str]
    targets: frozenset[str]
    sources: frozenset[str]
    qualifiers: frozenset[str]
    deeds: frozenset[str]
    narrow_questions: tuple[str, ...]
    converses: frozenset[str]
    times: frozenset[str]
    articles: frozenset[str]
    first_person: frozenset[str]
    third_person: frozenset[str]
    doubts: Mapping[str, float]


@cache
def wording() -> RequestLexicon:
    data = load.table("equivalence/wording")
    lists = (field.name for field in fields(RequestLexicon) if field.type == frozenset[str])
    between = " ".join(data[name] for name in ("empty", "negations", "qualifiers"))
    word = rf"(?!(?:{'|'.join(between.split())})\b)\w+\b"
    end = rf"(?=$| (?:{'|'.join(data['qualifiers'].split())})\b)"
    return RequestLexicon(
        opening=re.compile(rf"(?:{'|'.join(data['openings'])})(?: |(?<= ))"),
        closing=re.compile(rf" (?:{'|'.join(data['closings'])})$"),
        answer=re.compile("|".join(data["answers"])),
        asking=re.compile(data["asking"]),
        moods={name: re.compile(pattern) for name, pattern in data["moods"].items()},
        slips=tuple(re.compile(s.replace("WORD", word).replace("END", end)) for s in data["slips"]),
        rewrites=tuple((re.compile(old), new) for old, new in data["rewrites"]),
        symbols={ord(symbol): f" {word} " for symbol, word in data["symbols"].items()},
        narrow_questions=tuple(data["narrow_questions"]),
        doubts=data["doubts"],
        **{name: frozenset(data[name].split()) for name in lists},
    )


@cache
def meanings() -> Mapping[str, frozenset[WordSense]]:
    """Every meaning of each word or phrase."""
    found: dict[str, set[WordSense]] = {}
    for group, lines in load.table("equivalence/meanings").items():
        for number, line in enumerate(lines):
            for side, phrases in enumerate(line.split("|")):
                for phrase in phrases.split(","):
                    found.setdefault(phrase.strip(), set()).add(WordSense(group, number, side))
    return {phrase: frozenset(some) for phrase, some in found.items()}


def weights() -> Mapping[str, float]:
    return load.table("equivalence/weights")


def labelled_pairs() -> Iterator[LabelledPair]:
    seed = ""
    texts = (path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*pairs.txt")))
    for line in "".join(texts).splitlines():
        if line.startswith(" "):
            label, _, paraphrases = line.partition(":")
            for paraphrase in paraphrases.split("|"):
                yield LabelledPair(seed, paraphrase.strip(), label.strip())
        elif line and not line.startswith("#"):
            seed = line
