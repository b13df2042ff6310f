"""Which terms of one request have a counterpart in another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Indel, Prefix

from skillsleuth.language.embeddings import Embedder
from skillsleuth.phrasing.equivalence.terms import Command, RequestTerm

LIGHT_WEIGHT = 0.15
SMOOTHING = 0.5
# Between these cosines, two words pass from unrelated to interchangeable.
UNRELATED, INTERCHANGEABLE = 0.35, 0.8
IMPLIED = 0.4
SHORTEST_STEM = 5


@dataclass(frozen=True, slots=True)
class Alignment:
    """`lost` are the seed's terms that the paraphrase lacks, and `gained` the other way round."""

    seed: Command
    paraphrase: Command
    lost: tuple[RequestTerm, ...]
    gained: tuple[RequestTerm, ...]

    @classmethod
    def of(cls, seed: Command, paraphrase: Command) -> "Alignment":
        return cls(seed, paraphrase, _unmatched(seed, paraphrase), _unmatched(paraphrase, seed))

    @property
    def texts(self) -> list[str]:
        """All that `features` embeds, so that many alignments can share a batch."""
        terms = _weighty((*self.lost, *self.gained))
        return [self.seed.core, self.paraphrase.core, *(term.text for term in terms)]

    def implied(self, embedder: Embedder) -> set[RequestTerm]:
        """The words that the other request is about without saying them.

        Never a number, a name or a time, since all of a kind are alike to the embedder.
        """
        seed, paraphrase, *vectors = embedder.embed(self.texts)
        terms = _weighty((*self.lost, *self.gained))
        return {
            term
            for term, vector in zip(terms, vectors, strict=True)
            if term.kind == "word"
            and vector @ (paraphrase if term in self.lost else seed) >= IMPLIED
        }

    def features(self, embedder: Embedder) -> dict[str, float]:
        """What scripts/train_equivalence.py weighs."""
        vectors = embedder.embed(self.texts)
        seed, paraphrase = vectors[:2]
        lost, gained = np.split(vectors[2:], [len(_weighty(self.lost))])
        # A word that is lost costs less if one that is gained can stand in for it.
        stand_ins = (lost @ gained.T).max(axis=1, initial=0)
        gaps = ((INTERCHANGEABLE - stand_ins) / (INTERCHANGEABLE - UNRELATED)).clip(0, 1)
        missing = gaps.sum() + LIGHT_WEIGHT * (len(self.lost) - len(lost))
        length = _weight(self.seed.terms) + SMOOTHING
        # New words are to be expected of a free rewording, but not of a close one.
        closeness = Indel.normalized_similarity(
            self.seed.core.split(), self.paraphrase.core.split()
        )
        return {
            "cosine": float(seed @ paraphrase),
            # One word moves the vector of a long request less than that of a short one.
            "distance": math.sqrt(max(0, 1 - float(seed @ paraphrase)) * length),
            "missing": missing / math.sqrt(length),
            # How much more one request is about such a word than the other is.
            "topic_lost": float((lost @ (seed - paraphrase)).max(initial=0)),
            "topic_gained": float((gained @ (paraphrase - seed)).max(initial=0)) * closeness,
            "mood_changed": float(_is_other_mood(self.seed.mood, self.paraphrase.mood)),
            # What is lost with nothing in its place was left out, and not reworded.
            "left_out": math.log1p(max(0, len(lost) - len(gained))),
        }


def _is_other_mood(before: str, after: str) -> bool:
    """To ask about a thing is not to ask for it to be done, and a remark asks for neither."""
    questions = ("whether", "question")
    if after == "command":
        return before in (*questions, "search")
    if after == "remark":  # "cafes in Leeds" searches, but does nothing
        return before in ("command", "whether")
    return before == "command" and after in (*questions, "search")


def _unmatched(command: Command, other: Command) -> tuple[RequestTerm, ...]:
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


def _share_stem(term: RequestTerm, other: RequestTerm) -> bool:
    """As "translate" and "translation" do. Names and numbers must be exact."""
    if term.kind != "word" or other.kind != "word" or " " in term.text + other.text:
        return False
    shared = Prefix.similarity(term.text, other.text)
    shorter = min(len(term.text), len(other.text))
    return shared >= max(SHORTEST_STEM, shorter - 1) and not term.excludes(other)


def _weighty(terms: Sequence[RequestTerm]) -> list[RequestTerm]:
    return [term for term in terms if term.kind != "light"]


def _weight(terms: Sequence[RequestTerm]) -> float:
    return sum(LIGHT_WEIGHT if term.kind == "light" else 1 for term in terms)
