"""Multiple choice: options that are labelled 1, 2, 3 or A, B, C."""

import re
from dataclasses import dataclass
from functools import cache

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.corpora.questions import section
from skillsleuth.explorer.questions.understanding import CandidateReply
from skillsleuth.language.cues import cue, folded, word_class
from skillsleuth.language.scripts import MARKS

MAX_OPTION_CHARACTERS = 140
_MOST_OPTIONS = 6
_LAST_OPTION_END = re.compile(r"(?<!\b[A-Z])(?<!\b(?:Mr|Dr|St))[.?!。।؟]+(?:\s|$)|$")


@dataclass(frozen=True, slots=True)
class Quiz:
    """`options` maps each label to its words. The rest are places in the text."""

    options: dict[str, str]
    start: int
    end: int
    labels: tuple[int, ...]

    def replies(self) -> list[CandidateReply]:
        """Labels come first: a skill that reads them out listens for them."""
        options = self.options.items()
        labels = [CandidateReply(label, f'the label of "{words}"') for label, words in options]
        texts = [CandidateReply(text, f"option {label}", is_guess=True) for label, text in options]
        return labels + texts


def find_quiz(text: str, language: str = DEFAULT_LANGUAGE) -> Quiz | None:
    """The longest run of labels in order; of equal ones, the last."""
    labels = [
        match
        for match in _label(language).finditer(text)
        if not cue("not_a_label", language).search(folded(text[: match.start()][-16:]))
    ]
    runs = [
        _run(labels[index:], series, language)
        for index, first in enumerate(labels)
        for series in _series(language)
        if first["label"].lower() == series[0]
    ]
    run = max(reversed(runs), key=len, default=[])
    if len(run) < 2:
        return None
    last = _LAST_OPTION_END.search(text, run[-1].end() + 1)
    end = last.end() if last else len(text)
    ends = [match.start() for match in run[1:]] + [end]
    options = {
        match["label"].lower(): _option(text[match.end() : stop], language)
        for match, stop in zip(run, ends, strict=True)
    }
    places = tuple(match.start("label") for match in run)
    return Quiz(options, run[0].start(), end, places) if all(options.values()) else None


def _run(labels: list[re.Match[str]], series: list[str], language: str) -> list[re.Match[str]]:
    run = labels[:1]
    for match in labels[1:]:
        between = match.string[run[-1].end() : match.start()]
        if len(run) == len(series) or len(between) > MAX_OPTION_CHARACTERS:
            break
        # A label straight after another is the first one's option, as in "1. 2. 2. 4."
        if match["label"].lower() == series[len(run)] and _option(between, language):
            run.append(match)
    return run


def _option(text: str, language: str) -> str:
    return _trailing(language).sub("", text).strip(" .,:、،\"'")


@cache
def _series(language: str) -> list[list[str]]:
    own = (section("patterns", language).get("letters", "").split(), word_class("number", language))
    return [[*"123456789"], [*"abcdef"], *([*some[:_MOST_OPTIONS]] for some in own if some)]


@cache
def _label(language: str) -> re.Pattern[str]:
    """Such as "1." or "Option B"."""
    words, labels = _any_of(language, "label"), "|".join(map("|".join, _series(language)))
    ending = section("patterns", language).get("label_end", "(?!)")
    return re.compile(
        rf"(?<![\w{MARKS}'$-])(?<!\d[.,:])(?:(?P<word>{words}) ?)?\(?(?P<label>{labels})"
        rf"(?:{ending}|(?: ?:|[.,)、،।]| [-–])(?!\d|\w\.)|(?(word)(?![\w{MARKS}])|(?!)))",
        re.IGNORECASE,
    )


@cache
def _trailing(language: str) -> re.Pattern[str]:
    joiners = _any_of(language, "or", "and", "whether")
    return re.compile(rf"(?:[\s.,;:?!¿、。।،؟]|\b(?:{joiners})\b){{1,12}}$", re.IGNORECASE)


def _any_of(language: str, *names: str) -> str:
    entries = (entry for name in names for entry in word_class(name, language))
    return "|".join(map(re.escape, entries)) or "(?!)"
