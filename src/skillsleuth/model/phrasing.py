"""Other ways to say a thing: what generators take and give, and how a filter judges them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from skillsleuth.model.interaction import SLOT_REFERENCE


def filled(sample: str, values: Mapping[str, str]) -> str:
    return SLOT_REFERENCE.sub(lambda slot: values.get(slot[1], slot[1]), sample)


@dataclass(frozen=True, slots=True)
class Seed:
    """A sample utterance or a chatbot's question. Slots stand in `text` as {name}.

    `values` has words for each slot, so that a parser can read a whole sentence. `siblings` are
    the intent's other samples, `rivals` samples of other intents, and `about` describes the skill.
    """

    text: str
    intent: str = ""
    values: Mapping[str, str] = field(default_factory=dict)
    siblings: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()
    about: str = ""

    def spoken(self, text: str | None = None) -> str:
        """The seed, or a paraphrase of it, with its slots filled."""
        return filled(self.text if text is None else text, self.values)


@dataclass(frozen=True, slots=True)
class Paraphrase:
    """`text` has exactly its seed's {slots}. `form` is the generator's word for what it did.

    `score` is the equivalence filter's, from 0 to 1, or None if no filter has seen it.
    """

    text: str
    generator: str
    form: str = ""
    score: float | None = None


class Generator(Protocol):
    @property
    def name(self) -> str: ...

    def paraphrases(self, seed: Seed) -> Iterable[Paraphrase]:
        """The most promising first, and varied from the start, since callers take only some."""


class Equivalence(Protocol):
    """Knows nothing of any resolver, or it would keep only what already passes."""

    @property
    def name(self) -> str: ...

    @property
    def threshold(self) -> float:
        """The least score at which two commands count as the same."""

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each spoken seed and paraphrase, from 0 to 1."""
