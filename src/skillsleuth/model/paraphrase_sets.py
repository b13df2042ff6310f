"""Stored seeds and their paraphrases, with what the user made of them."""

from dataclasses import dataclass
from typing import Literal, Self

from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.model.skill import Skill

# The generator's name on a paraphrase that the user wrote.
BY_HAND = "user"

SeedKind = Literal["samples", "questions"]


@dataclass(frozen=True, slots=True)
class Owner:
    """Whose seeds they are: a skill's sample utterances, or the questions for a bot or skill."""

    kind: SeedKind
    skill_id: str
    locale: str
    name: str

    @classmethod
    def of(cls, skill: Skill, kind: SeedKind = "samples") -> Self:
        return cls(kind, skill.id, skill.locale, skill.name)


@dataclass(frozen=True, slots=True)
class StoredParaphrase:
    """A stored paraphrase. `generated` is its text before any edit; empty if the user wrote it."""

    key: int
    paraphrase: Paraphrase
    generated: str
    rejected: bool = False

    @property
    def is_edited(self) -> bool:
        return bool(self.generated) and self.generated != self.paraphrase.text


@dataclass(frozen=True, slots=True)
class StoredSeed:
    """A stored seed. `expected` is a question's right answer, if the user gave one."""

    key: int
    seed: Seed
    expected: str = ""
    wordings: tuple[StoredParaphrase, ...] = ()

    @property
    def to_test(self) -> list[Paraphrase]:
        return [wording.paraphrase for wording in self.wordings if not wording.rejected]


@dataclass(frozen=True, slots=True)
class SeedSet:
    """The counts leave out seeds that the last run no longer had, and rejected paraphrases."""

    key: int
    owner: Owner
    seeds: int = 0
    paraphrases: int = 0
