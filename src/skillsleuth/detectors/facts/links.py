"""Addresses outside the platform, written or spoken."""

import re
from collections.abc import Iterator
from functools import cache

from skillsleuth.corpora.facts import fact_wordings, table, word_set, wording
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.detectors.facts.kinds import Fact
from skillsleuth.detectors.facts.sentences import Sentence
from skillsleuth.detectors.facts.wordings import NOTHING, Clue

FEW_CHARACTERS = 16
# The log-odds that an address needs: if it has "www", and otherwise.
AS_WRITTEN, AS_MENTIONED = -1.5, 1.0
_PREFIX = re.compile(r"^(?:https?://)?(?:www\.)?")
_LABEL = r"[a-z0-9][a-z0-9-]{0,62}+"


def find_addresses(sentence: Sentence) -> Iterator[Clue]:
    """Whether one is more than a credit or a brand's name is for the model to say."""
    for match, host, is_prefixed in _addresses(sentence):
        if not _is_platforms(host):
            before, after = sentence.folded[: match.start()], sentence.folded[match.end() :]
            is_alone = len(before + after) < FEW_CHARACTERS
            is_bidden = is_alone or bool(fact_wordings(sentence.language).sends_to.search(before))
            is_plain = is_bidden or is_prefixed
            needs = NOTHING if is_bidden else AS_WRITTEN if is_plain else AS_MENTIONED
            yield Clue("link:website", match.span(), needs, is_plain, host)


def is_to_the_platform(fact: Fact, sentence: Sentence) -> bool:
    """Whether a site that only the model has seen in the sentence is Amazon's own."""
    if (fact.label, fact.detail) != ("link", "website") or fact.likelihood is None:
        return False
    hosts = (host for _, host, _ in _addresses(sentence))
    return any(map(_is_platforms, hosts)) or bool(wording("links", "own").search(sentence.folded))


def _addresses(sentence: Sentence) -> Iterator[tuple[re.Match[str], str, bool]]:
    """Each with its host, and whether a scheme or "www" came before that."""
    dots = _dots(sentence.language)
    if re.search(rf"\.\w|{dots}|www|w w w|\. (?:com|org|net)\b", sentence.folded):
        for match in _address(dots).finditer(sentence.folded):
            address = re.sub(rf",? (?:{dots})(?:,? |(?=com))| ?\. ?", ".", match[0]).replace(
                " ", ""
            )
            host = _PREFIX.sub("", address)
            yield match, host, host != address


@cache
def _dots(language: str) -> str:
    """An address is often said the English way."""
    return "|".join(sorted({*fact_wordings(language).dot, *fact_wordings(DEFAULT_LANGUAGE).dot}))


@cache
def _address(dots: str) -> re.Pattern[str]:
    """Endings that are also words ("it", "me") need a scheme or a path, or to come last."""
    spoken_dot = rf"(?:,? (?:{dots}),? | \. )"
    plain, wordlike = ("|".join(table("links")[key].split()) for key in ("endings", "wordlike"))
    marked = rf"(?:https?://{_LABEL}|www)(?:\.{_LABEL}){{1,6}}"
    dotless = rf"(?:www|w w w)(?: {_LABEL}){{1,4}}? (?:com|org|net)\b"
    written = rf"(?:{_LABEL}\.){{1,6}}(?:(?:{plain})(?![\w'-])|(?:{wordlike})(?=/\w|[.!]?$))"
    glued = rf"{_LABEL}\.(?:com|org)(?=(?:for|to|and|or|you|what|would|say|please|thanks?)\b)"
    spelled = "|".join(r"\.? ?".join(end) for end in table("links")["spelled"].split())
    ending = (
        rf"{spoken_dot}(?:{plain}|us|me|{spelled}|(?:{wordlike})(?= slash|[.!]?$))"
        r"|(?:\. | dot)(?:com|org)| \.(?:com|org|net|edu|gov)"
    )
    spoken = (
        rf"(?:{_LABEL}(?:\.|{spoken_dot})){{0,4}}{_LABEL}"
        rf"(?:{ending})(?:{spoken_dot}(?:uk|au|in|mx|br))?(?![\w'-])"
    )
    return re.compile(rf"(?<![\w.-])(?:{spoken}|{marked}|{written}|{glued}|{dotless})", re.ASCII)


def _is_platforms(host: str) -> bool:
    """By the registered name, so amazon.example.com is not Amazon's."""
    labels = host.rsplit(".", 1)[0].split(".")
    if len(labels) > 1 and labels[-1] in ("co", "com"):
        labels.pop()
    return labels[-1] in word_set("links", "platform")
