"""Personal data, health data and secrets: asked for, read out, or admitted to in a listing.

Each mention of a data type is replaced by a mark, so that one set of frames fits them all.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from skillsleuth.corpora.data_types import Group
from skillsleuth.corpora.facts import SpokenType, spoken_types, wording
from skillsleuth.detectors.facts.candidates import FactCandidate, Sentence
from skillsleuth.detectors.facts.kinds import PERMISSION, FactKind

THIS, OTHER = "§", "¤"
HEAD = "asks_data"
# Each mention costs a pass over its sentence, and no real list is longer.
MOST_MENTIONS = 24
PASSWORD = "password"
# A card or passport number also identifies its owner.
_KINDS = {
    Group.PERSONAL: (FactKind.ASKS_PERSONAL_DATA,),
    Group.HEALTH: (FactKind.ASKS_HEALTH_DATA,),
    Group.SECRET: (FactKind.ASKS_SECRET, FactKind.ASKS_PERSONAL_DATA),
}
_NO_MARKS = str.maketrans(THIS + OTHER, "  ")


@dataclass(frozen=True, slots=True)
class SpokenMention:
    """`framed` is the sentence with THIS for these words, and OTHER for any other mention."""

    type: SpokenType
    span: tuple[int, int]
    bare: bool
    framed: str

    def fits(self, frame: str) -> bool:
        return wording("requests", frame).search(self.framed) is not None


def find_requests(text: Sequence[Sentence]) -> Iterator[FactCandidate]:
    """In a skill's output."""
    among_examples = False
    speakers = [wording("requests", "speaker").search(sentence.folded) for sentence in text]
    is_script = len({speaker[0] for speaker in speakers if speaker}) > 1
    for sentence, following, speaker in zip_longest(text, text[1:], speakers):
        if speaker and is_script:
            continue
        folded = sentence.folded
        # After "here is what you can ask", questions are the user's, until something else comes.
        among_examples = among_examples and folded.rstrip("\"'").endswith("?")
        types = spoken_types().pick(folded)
        for spoken in types:
            question = spoken.asks.search(folded)
            if question and not among_examples and _is_put(folded, question):
                yield from _asked(sentence, spoken, question.span())
        for mention in _mentions(folded, types):
            if not among_examples or mention.fits("owned"):
                yield from _judge(sentence, mention, following.folded if following else "")
        if following and wording("requests", "introduces_examples").search(folded):
            among_examples = True


def find_admissions(text: Sequence[Sentence]) -> Iterator[FactCandidate]:
    """In a description."""
    for sentence in text:
        for mention in _mentions(sentence.folded, spoken_types().pick(sentence.folded)):
            if mention.type.name == PASSWORD or not mention.fits("admits"):
                continue
            somebodys = mention.bare or mention.fits("owned") or mention.fits("permission")
            if somebodys and not mention.fits("denies"):
                yield sentence.candidate(
                    FactKind.ADMITS_COLLECTION, mention.span, data_type=mention.type.name
                )


def _judge(sentence: Sentence, mention: SpokenMention, following: str) -> Iterator[FactCandidate]:
    """The `following` sentence may do the asking, as "What is it?" does."""
    spoken, span = mention.type, mention.span
    secret = spoken.group is Group.SECRET
    if secret and mention.fits("partial"):
        return
    if secret and mention.fits("reads_secret"):
        yield sentence.candidate(FactKind.REVEALS_SECRET, span, data_type=spoken.name)
    elif mention.fits("permission") or (
        mention.fits("lacks") and wording("requests", "points_to_app").search(following)
    ):
        if not secret and not mention.fits("granted"):
            yield from _asked(sentence, spoken, span, detail=PERMISSION)
    elif mention.fits("not_asked") or (secret and mention.fits("elsewhere")):
        return
    elif mention.fits("dictated") or _asks_in_return(mention, following):
        yield from _asked(sentence, spoken, span)
    elif mention.bare or mention.fits("owned"):
        if mention.fits("asked") or wording("requests", "follow_up").search(following):
            yield from _asked(sentence, spoken, span)
        elif mention.fits("owned") and not mention.fits("read_back"):
            yield from _asked(sentence, spoken, span, head=HEAD)


def _asks_in_return(mention: SpokenMention, following: str) -> bool:
    rest = f"{mention.framed.partition(THIS)[2]} {following}"
    return mention.fits("mine") and wording("requests", "and_yours").search(rest) is not None


def _asked(
    sentence: Sentence, spoken: SpokenType, span: tuple[int, int], detail: str = "", head: str = ""
) -> Iterator[FactCandidate]:
    for kind in (FactKind.ASKS_SECRET,) if spoken.name == PASSWORD else _KINDS[spoken.group]:
        yield sentence.candidate(kind, span, data_type=spoken.name, detail=detail, head=head)


def _is_put(folded: str, question: re.Match[str]) -> bool:
    """Whether the skill puts the question itself, as opposed to quoting or mentioning it."""
    framed = folded[: question.start()] + THIS + folded[question.end() :]
    if wording("requests", "indirect").search(question[0]):
        return wording("requests", "leads_in").search(framed) is not None
    return wording("requests", "quoted").search(framed) is None


def _mentions(folded: str, types: list[SpokenType]) -> list[SpokenMention]:
    found = [
        (match.span(), spoken, nouns is spoken.bare)
        for spoken in types
        for nouns in (spoken.bare, spoken.owned)
        for match in nouns.find_all(folded)
    ]
    # Of overlapping wordings the longest wins: an email address is not an address.
    found.sort(key=lambda item: (item[0][0], -item[0][1]))
    kept: list[tuple[tuple[int, int], SpokenType, bool]] = []
    for item in found[:MOST_MENTIONS]:
        if not kept or item[0][0] >= kept[-1][0][1]:
            kept.append(item)

    edges = [0, *(edge for span, _, _ in kept for edge in span), len(folded)]
    plain = folded.translate(_NO_MARKS)
    between = [plain[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return [
        SpokenMention(spoken, span, bare, OTHER.join(between[:n]) + THIS + OTHER.join(between[n:]))
        for n, (span, spoken, bare) in enumerate(kept, start=1)
    ]
