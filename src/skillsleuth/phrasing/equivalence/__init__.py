"""Whether two commands ask for the same thing."""

from collections.abc import Sequence

from skillsleuth.language.engines import Engines
from skillsleuth.model.phrasing import Equivalence


class _Cosine:
    name = "cosine"
    threshold = 0.5

    def __init__(self, engines: Engines) -> None:
        self._engines = engines

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        vectors = self._engines.embedder.embed([text for pair in pairs for text in pair])
        cosines = (vectors[::2] * vectors[1::2]).sum(axis=1).clip(0, 1)
        return [float(cosine) for cosine in cosines]


def load_equivalence(engines: Engines, cross_encoder: str = "") -> Equivalence:
    return _Cosine(engines)
