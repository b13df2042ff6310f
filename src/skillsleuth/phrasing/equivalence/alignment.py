"""Which terms of one request have a counterpart in another."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from os.path import commonprefix

from skillsleuth.language.embeddings import Embedder
from skillsleuth.phrasing.equivalence.reading import Command, Term

LIGHT_WEIGHT = 0.15
# Between these cosines, two words pass from unrelated to interchangeable.
UNRELATED, INTERCHANGEABLE = 0.35, 0.8
SHORTEST_STEM = 5


@dataclass(frozen=True, slots=True)
class Alignment:
    """`lost` are the seed's terms that the paraphrase lacks, and `gained` the other way round."""

    seed: Command
    paraphrase: Command
    lost: tuple[Term, ...]
    gained: tuple[Term, ...]

    @classmethod
    def of(cls, seed: Command, paraphrase: Command) -> "Alignment":
        return cls(seed, paraphrase, _unmatched(seed, paraphrase), _unmatched(paraphrase, seed))

    @property
    def texts(self) -> list[str]:
        """All that will be embedded, so that many alignments can share a batch."""
        terms = (*self.lost, *self.gained) if self.lost and self.gained else ()
        return [self.seed.core, self.paraphrase.core, *(term.text for term in terms)]

    def cosine(self, embedder: Embedder) -> float:
        seed, paraphrase = embedder.embed([self.seed.core, self.paraphrase.core])
        return float(seed @ paraphrase)

    def shortfalls(self, embedder: Embedder) -> tuple[float, float]:
        """How many words' worth was lost and gained, after those that stand in for each other."""
        if not (self.lost and self.gained):
            return sum(map(_weight, self.lost)), sum(map(_weight, self.gained))
        lost, gained = ([term.text for term in terms] for terms in (self.lost, self.gained))
        cosines = embedder.embed(lost) @ embedder.embed(gained).T
        gaps = ((INTERCHANGEABLE - cosines) / (INTERCHANGEABLE - UNRELATED)).clip(0, 1)
        return _weighted(self.lost, gaps.min(1).tolist()), _weighted(
            self.gained, gaps.min(0).tolist()
        )


def _unmatched(command: Command, other: Command) -> tuple[Term, ...]:
    # "play list" and "playlist" are one word, and "NYC" stands for "New York City".
    theirs = other.core.split()
    joined = {a + b for a, b in pairwise(theirs)} | _initials(theirs)
    parts = {word for a, b in pairwise(command.core.split()) if a + b in theirs for word in (a, b)}
    return tuple(
        term
        for term in command.terms
        if term.text not in joined
        and term.text not in parts
        and not any(term.matches(their) or _share_stem(term, their) for their in other.terms)
    )


def _initials(said: Sequence[str]) -> set[str]:
    letters = "".join(word[0] for word in said)
    return {letters[at : at + 3] for at in range(len(letters) - 2)}


def _share_stem(term: Term, other: Term) -> bool:
    """As "translate" and "translation" do. Names and numbers must be exact."""
    if term.kind != "word" or other.kind != "word" or " " in term.text + other.text:
        return False
    shared = len(commonprefix([term.text, other.text]))
    shorter = min(len(term.text), len(other.text))
    return shared >= max(SHORTEST_STEM, shorter - 1) and not term.excludes(other)


def _weight(term: Term) -> float:
    return LIGHT_WEIGHT if term.kind == "light" else 1.0


def _weighted(terms: Sequence[Term], gaps: Sequence[float]) -> float:
    return sum(_weight(term) * gap for term, gap in zip(terms, gaps, strict=True))
