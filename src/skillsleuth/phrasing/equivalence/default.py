"""The default filter: likeness in meaning, cut down by each specific doubt."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial

from skillsleuth.corpora.equivalence import weights, wording
from skillsleuth.language.engines import Engines
from skillsleuth.phrasing.equivalence.alignment import Alignment
from skillsleuth.phrasing.equivalence.dictionary import Dictionary
from skillsleuth.phrasing.equivalence.doubts import find_doubts
from skillsleuth.phrasing.equivalence.judgement import EquivalenceFilter, Judgement
from skillsleuth.phrasing.equivalence.terms import read_command


class DefaultFilter(EquivalenceFilter):
    name = "default"

    def __init__(self, engines: Engines) -> None:
        self._embedder = engines.embedder
        self._dictionary = engines.load(Dictionary)
        self._weights = weights()
        self._read = lru_cache(maxsize=1024)(partial(read_command, dictionary=self._dictionary))

    def judgements(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        return [self._judge(alignment) for alignment in self.align(pairs)]

    def align(self, pairs: Sequence[tuple[str, str]]) -> list[Alignment]:
        alignments = [Alignment.of(self._read(seed), self._read(other)) for seed, other in pairs]
        self._embedder.embed([text for alignment in alignments for text in alignment.texts])
        return alignments

    def _judge(self, alignment: Alignment) -> Judgement:
        cores = alignment.seed.core, alignment.paraphrase.core
        if not all(cores):
            return Judgement(0.0, cores, 0.0)
        if alignment.seed.plain == alignment.paraphrase.plain:
            return Judgement(1.0, cores, 1.0)
        features = alignment.features(self._embedder)
        odds = self._weights["bias"] + sum(self._weights[n] * x for n, x in features.items())
        likeness = 1 / (1 + math.exp(-odds))
        doubts = find_doubts(alignment, self._dictionary, alignment.implied(self._embedder))
        return Judgement(
            score=likeness * math.prod(wording().doubts[doubt.kind] for doubt in doubts),
            cores=cores,
            likeness=likeness,
            lost=tuple(term.text for term in alignment.lost if term.kind != "light"),
            gained=tuple(term.text for term in alignment.gained if term.kind != "light"),
            doubts=doubts,
        )
