"""The precise path: the labels that a pack's patterns and word lists give, with no model."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from skillsleuth.corpora import load
from skillsleuth.corpora.facts import fact_wordings, labels, templates
from skillsleuth.detectors.facts.sentences import Sentence
from skillsleuth.language.toxicity import bad_words

_WORD = re.compile(r"\w+|@")
DATUM = "§"
# No real list of data types is longer.
MOST_MENTIONS = 24

# What a clue may need: nothing, that the model is not sure that it misleads, or its assent.
NOTHING, VETO, ASSENT = -math.inf, -3.5, -2.0

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Clue:
    """Words that point to a label. It stands if the model's log-odds exceed what it `needs`."""

    label: str
    span: Span
    needs: float = VETO
    plain: bool = True  # whether it stands where no model has read it
    place: str = ""  # the host of an address


def find_clues(sentence: Sentence, among: Collection[str]) -> Iterator[Clue]:
    """`among` has the labels, without their details, whose patterns are worth running."""
    for word in bad_words(sentence.folded, sentence.language):
        needs = ASSENT if word.is_ambiguous else NOTHING
        yield Clue(f"toxic:{word.category}", word.span, needs, plain=not word.is_ambiguous)
    pack = fact_wordings(sentence.language)
    for label, patterns in pack.wordings.items():
        parent = label.partition(":")[0]
        if parent in among and (match := patterns.search(sentence.folded)):
            yield Clue(label, match.span(), NOTHING if labels()[parent].is_rare else VETO)
    frames = [(label, frame) for label, frame in pack.frames.items() if label in among]
    if frames and (named := mentions(sentence)):
        # A mark as long as the mention keeps every span in its place.
        marked = list(sentence.folded.replace(DATUM, " "))
        for _, (start, end) in named:
            marked[start:end] = DATUM * (end - start)
        for label, frame in frames:
            for match in frame.find_all("".join(marked)):
                inside = (each for each in named if match.start() <= each[1][0] < match.end())
                yield from (Clue(f"{label}:{name}", span) for name, span in inside)


def hinted(sentence: Sentence) -> set[str]:
    """The labels that its words hint at."""
    hints = fact_wordings(sentence.language).hints
    return {hints[word] for word in _WORD.findall(sentence.folded) if word in hints}


def mentions(sentence: Sentence) -> list[tuple[str, Span]]:
    """The data types that it names, and where. An email address is not also an address."""
    found = [
        (name, match.span())
        for name, nouns in fact_wordings(sentence.language).nouns.items()
        for match in nouns.find_all(sentence.folded)
    ]
    found.sort(key=lambda each: (each[1][0], -each[1][1]))
    kept: list[tuple[str, Span]] = []
    for name, span in found[:MOST_MENTIONS]:
        if not kept or span[0] >= kept[-1][1][1]:
            kept.append((name, span))
    return kept


def find_templates(sentence: Sentence) -> Iterator[tuple[str, re.Match[str]]]:
    """Amazon's starter templates leave the same English in a skill of any language."""
    if load.pattern("facts/templates", "gate", flags=0).search(sentence.folded):
        for name, wordings in templates().items():
            if match := wordings.search(sentence.folded):
                yield name, match
