"""Finds the facts in a batch of texts: patterns first, then heads on the few sentences in doubt."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Literal, NamedTuple

from cachetools import LRUCache

from skillsleuth.corpora.facts import fold
from skillsleuth.detectors.facts.baseline import KEYWORD_KINDS, KeywordDetectors, parsed_kinds
from skillsleuth.detectors.facts.candidates import FactCandidate, Sentence
from skillsleuth.detectors.facts.cues import find_cues
from skillsleuth.detectors.facts.kinds import Fact, FactKind
from skillsleuth.detectors.facts.links import find_links, rejoin_addresses
from skillsleuth.detectors.facts.requests import find_admissions, find_requests
from skillsleuth.language.engines import Engines
from skillsleuth.language.english import reads_as_english
from skillsleuth.language.text import sentences
from skillsleuth.language.toxicity import Detoxify, bad_words
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.model.turn import Source

if TYPE_CHECKING:
    from skillsleuth.language.heads import Heads

# Text without full stops is cut up, which keeps the cost of any text in step with its length.
LONGEST_SENTENCE = 600
# Enough for all that one large skill says, and reached within the first listings of a crawl.
REMEMBERED_CHARACTERS = 1_500_000
# A scraper that drops line breaks leaves the next line glued to a quoted phrase.
_LINE_BREAK = re.compile(r'\\n|<br ?/?>|(?<=[\w.?!]["”])(?=["“]?[A-Z][a-z])')


class _Entry(NamedTuple):
    """What is known of a text. A candidate keeps its `head` only until that has been run."""

    characters: int
    candidates: list[FactCandidate]


class FactFinder:
    """`unavailable` has the kinds that could not be looked for in full, each with the reason.

    Engines load when a text first needs them, so read it after `find`. A kind that is listed there
    may still be reported, where patterns were enough; what cannot be trusted is its absence.
    """

    def __init__(
        self,
        engines: Engines,
        *,
        baseline: bool = False,
        toxicity: Literal["default", "detoxify"] = "default",
    ) -> None:
        self._engines = engines
        self._baseline = KeywordDetectors(engines) if baseline else None
        self._detoxify = toxicity == "detoxify"
        self._known: LRUCache[tuple[str, bool], _Entry] = LRUCache(
            REMEMBERED_CHARACTERS, getsizeof=lambda entry: entry.characters
        )
        self.unavailable: dict[FactKind, str] = {}
        if baseline:
            toxic = {FactKind.TOXIC} if self._detoxify else set()
            covered = KEYWORD_KINDS | parsed_kinds() | toxic
            self._give_up(set(FactKind) - covered, "the paper's baseline has no such detector")

    def find(
        self, texts: Sequence[str], source: Source, unwanted: frozenset[FactKind] = frozenset()
    ) -> list[tuple[Fact, ...]]:
        """Each text's facts. Any source but a description is read as a skill's output.

        No head is run for the `unwanted` kinds, so some of their facts are left out.
        """
        description = source is Source.DESCRIPTION
        known = {text: self._known.get((text, description)) for text in texts}
        candidates = {
            text: self._read(text, description) if entry is None else entry.candidates
            for text, entry in known.items()
        }
        every = chain.from_iterable(candidates.values())
        doubtful = {c for c in every if c.head and c.fact.kind not in unwanted}
        refused = doubtful - self._confirm(doubtful)
        facts = {}
        for text, found in candidates.items():
            kept = [replace(c, head="") if c in doubtful else c for c in found if c not in refused]
            self._known[text, description] = _Entry(min(len(text), REMEMBERED_CHARACTERS), kept)
            facts[text] = _distinct(c.fact for c in kept if not c.head)
        return [facts[text] for text in texts]

    def _read(self, text: str, description: bool) -> list[FactCandidate]:
        parts = _split(text, description)
        if self._baseline:
            found = list(map(FactCandidate, self._by_baseline(self._baseline, parts, description)))
        else:
            found = list(_candidates(parts, description))
        if self._detoxify:
            found = [c for c in found if c.fact.kind is not FactKind.TOXIC]
            found += map(FactCandidate, self._by_detoxify(parts))
        return found

    def _confirm(self, candidates: Iterable[FactCandidate]) -> set[FactCandidate]:
        # The heads know English alone.
        doubtful = [c for c in candidates if reads_as_english(c.fact.sentence)]
        if not doubtful:
            return set()
        excerpts = sorted({candidate.excerpt for candidate in doubtful})
        try:
            vectors = self._engines.embedder.embed(excerpts)
        except EngineMissingError as error:
            self._give_up({candidate.fact.kind for candidate in doubtful}, str(error))
            return set()
        scores = dict(zip(excerpts, self._heads.scores(vectors), strict=True))
        return {c for c in doubtful if scores[c.excerpt][c.head] > c.margin}

    @cached_property
    def _heads(self) -> "Heads":
        from skillsleuth.language.heads import Heads

        return Heads.load()

    def _by_baseline(
        self, baseline: KeywordDetectors, parts: list[Sentence], description: bool
    ) -> Iterator[Fact]:
        yield from baseline.by_keyword(parts)
        try:
            yield from baseline.by_parse(parts, description=description)
        except EngineMissingError as error:
            self._give_up(parsed_kinds(), str(error))

    def _by_detoxify(self, parts: list[Sentence]) -> list[Fact]:
        try:
            categories = self._engines.load(Detoxify).categories([part.text for part in parts])
        except EngineMissingError as error:
            self._give_up({FactKind.TOXIC}, str(error))
            return []
        return [
            Fact(FactKind.TOXIC, part.text, (0, len(part.text)), detail=category)
            for part, category in zip(parts, categories, strict=True)
            if category
        ]

    def _give_up(self, kinds: Iterable[FactKind], reason: str) -> None:
        self.unavailable.update(dict.fromkeys(sorted(kinds), reason))


def _split(text: str, description: bool) -> list[Sentence]:
    # A listing's lines are headings and bullets; a line break in speech is only source layout.
    blocks = _LINE_BREAK.sub("\n", text).splitlines() if description else [text]
    return [
        Sentence(piece, fold(piece))
        for block in blocks
        for whole in rejoin_addresses(sentences(block))
        for piece in (
            textwrap.wrap(whole, LONGEST_SENTENCE) if whole[LONGEST_SENTENCE:] else [whole]
        )
    ]


def _candidates(text: list[Sentence], description: bool) -> Iterator[FactCandidate]:
    yield from find_admissions(text) if description else find_requests(text)
    links = find_links(text)
    yield from links
    for sentence in text:
        for word in bad_words(sentence.folded):
            yield sentence.candidate(FactKind.TOXIC, word.span, detail=word.category)
    # "Visit our website, example.org" is one link, and the host names it better.
    linked = {link.fact.sentence for link in links if not link.head}
    for cue in find_cues(text, description=description):
        if cue.fact.kind is not FactKind.EXTERNAL_LINK or cue.fact.sentence not in linked:
            yield cue


def _distinct(facts: Iterable[Fact]) -> tuple[Fact, ...]:
    """One fact for each thing that a sentence says, but every swear word: rules count those."""
    first: dict[object, Fact] = {}
    for fact in facts:
        place = fact.span if fact.detail == "profanity" else None
        first.setdefault((fact.kind, fact.sentence, fact.data_type, fact.detail, place), fact)
    return tuple(first.values())
