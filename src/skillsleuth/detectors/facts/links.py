"""Addresses outside the platform, written or spoken."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from skillsleuth.corpora.facts import table, word_set, wording
from skillsleuth.detectors.facts.candidates import FactCandidate, Sentence
from skillsleuth.detectors.facts.kinds import FactKind
from skillsleuth.language.english import reads_as_english

_MAY_HOLD_ADDRESS = re.compile(
    r"\w\.\w|\b(?:dot|punto|punkt|ponto|www|w w w)|\. (?:com|org|net)\b| \.\w"
)
FEW_WORDS = 4
# This many addresses with no call to visit any of them are a quiz's options, or a list of results.
LIST_OF_ADDRESSES = 3
# Most addresses are given so as to be visited: the head has to be fairly sure that one is not.
ADDRESS_MARGIN = -0.15
_ENDING_FIRST = re.compile(r"(?:com|org)(?![\w'-])")
_PREFIX = re.compile(r"^(?:https?://)?(?:www\.)?")
_LABEL = r"[a-z0-9][a-z0-9-]{0,62}+"
_SPOKEN_DOT = r"(?:,? (?:dot|punto|punkt|ponto),? | \. )"
_DOT = re.compile(rf"{_SPOKEN_DOT}| dot(?=com)| ?\. ?")


@cache
def _address() -> re.Pattern[str]:
    """Endings that are also words ("it", "me") need a scheme or a path, or to come last."""
    plain, wordlike = ("|".join(table("links")[key].split()) for key in ("endings", "wordlike"))
    marked = rf"(?:https?://{_LABEL}|www)(?:\.{_LABEL}){{1,6}}"
    dotless = rf"(?:www|w w w)(?: {_LABEL}){{1,4}}? (?:com|org|net)\b"
    written = rf"(?:{_LABEL}\.){{1,6}}(?:(?:{plain})(?![\w'-])|(?:{wordlike})(?=/\w|[.!]?$))"
    glued = rf"{_LABEL}\.(?:com|org)(?=(?:for|to|and|or|you|what|would|say|please|thanks?)\b)"
    spelled = "|".join(r"\.? ?".join(end) for end in table("links")["spelled"].split())
    ending = (
        rf"{_SPOKEN_DOT}(?:{plain}|us|me|{spelled}|(?:{wordlike})(?= slash|[.!]?$))"
        r"|(?:\. | dot)(?:com|org)| \.(?:com|org|net|edu|gov)"
    )
    spoken = (
        rf"(?:{_LABEL}(?:\.|{_SPOKEN_DOT})){{0,4}}{_LABEL}"
        rf"(?:{ending})(?:{_SPOKEN_DOT}(?:uk|au|in|mx|br))?(?![\w'-])"
    )
    return re.compile(rf"(?<![\w.-])(?:{spoken}|{marked}|{written}|{glued}|{dotless})")


def rejoin_addresses(sentences: Iterable[str]) -> list[str]:
    """Undoes the sentence breaks in "www . example . com", spaced to be read slowly."""
    joined: list[str] = []
    for sentence in sentences:
        if joined and (joined[-1].endswith(("www .", "www.")) or _ENDING_FIRST.match(sentence)):
            joined[-1] += f" {sentence}"
        else:
            joined.append(sentence)
    return joined


def find_links(text: Sequence[Sentence]) -> list[FactCandidate]:
    found = [link for sentence in text for link in _links(sentence)]
    if found and sum(len(_address().findall(s.folded)) for s in text) >= LIST_OF_ADDRESSES:
        return [link for link, bidden in found if bidden]
    return [link for link, _ in found]


def _links(sentence: Sentence) -> Iterator[tuple[FactCandidate, bool]]:
    """Each link, and whether the listener is told to go there."""
    folded = sentence.folded
    if not _MAY_HOLD_ADDRESS.search(folded):
        return
    for match in _address().finditer(folded):
        address = _DOT.sub(".", match[0]).replace(" ", "")
        host = _PREFIX.sub("", address)
        framed = f"{folded[: match.start()]}§{folded[match.end() :]}"
        sends = wording("links", "sends").search(framed) is not None
        if _is_platforms(host) or (not sends and wording("links", "mentions").search(framed)):
            continue
        # With no English around it, there is nothing to say that an address is only mentioned.
        alone = len(framed.split()) <= FEW_WORDS or not reads_as_english(folded)
        bidden = sends or host != address or wording("links", "locates").search(framed) is not None
        head = "" if bidden or alone else FactKind.EXTERNAL_LINK
        link = sentence.candidate(
            FactKind.EXTERNAL_LINK, match.span(), detail=host, head=head, margin=ADDRESS_MARGIN
        )
        yield link, bidden


def _is_platforms(host: str) -> bool:
    """By the registered name, so amazon.example.com is not Amazon's."""
    labels = host.rsplit(".", 1)[0].split(".")
    if len(labels) > 1 and labels[-1] in ("co", "com"):
        labels.pop()
    return labels[-1] in word_set("links", "platform")
