"""Fit the fact detectors' heads, and print how they do on each example when it is left out.

Run: .venv/bin/python scripts/train_facts.py
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skillsleuth.corpora.facts import FOLDER, MARGIN, lines
from skillsleuth.corpora.rules import topic_clauses
from skillsleuth.detectors.facts.candidates import for_head
from skillsleuth.language.embeddings import EnglishEmbedder
from skillsleuth.language.heads import WEIGHTS, likeness
from skillsleuth.net.models import ModelCache

RIDGE = 0.3
# The heads learn together, since what tells an offer from a report is much the same for drugs as
# for piracy. An example's say in a head is the sum of the shares that apply to it.
SHARE_OF_ANY, SHARE_OF_KIN, SHARE_OF_OWN = 0.25, 0.4, 0.35
HARMFUL = {*topic_clauses(), "abuse", "sexual", "threat"}


class Example(NamedTuple):
    head: str
    hit: bool
    text: str


def read_examples() -> Iterator[Example]:
    for file in sorted((FOLDER / "examples").iterdir(), key=lambda file: file.name):
        head = ""
        for line in lines(file.read_text(encoding="utf-8")):
            if line.startswith("["):
                head = line.strip("[]")
            else:
                yield Example(head, line[0] == "+", for_head(line[2:]))


def shares(heads: list[str], examples: list[Example]) -> NDArray[np.float64]:
    """How much say each example (a row) has in each head (a column)."""

    def share(one: str, other: str) -> float:
        kin = one == other or {one, other} <= HARMFUL
        return SHARE_OF_ANY + SHARE_OF_KIN * kin + SHARE_OF_OWN * (one == other)

    by_head = {own: [share(own, head) for head in heads] for own in {e.head for e in examples}}
    return np.array([by_head[example.head] for example in examples])


def report(examples: list[Example], said: NDArray[np.bool_]) -> None:
    groups = np.array(["topics" if e.head in topic_clauses() else e.head for e in examples])
    hits = np.array([example.hit for example in examples])
    for group in [*sorted(set(groups[hits])), "all"]:
        rows = (groups == group) | (group == "all")
        found, false = (said & hits & rows).sum(), (said & ~hits & rows).sum()
        print(
            f"{group:24} finds {found:3} of {(hits & rows).sum():3} hits, "
            f"and {false:3} of {(~hits & rows).sum():3} near misses"
        )


def main() -> None:
    examples = list(read_examples())
    vectors = EnglishEmbedder(ModelCache()).embed([example.text for example in examples])
    targets = np.array([1.0 if example.hit else -1.0 for example in examples])
    kernel = likeness(vectors, vectors) * shares([e.head for e in examples], examples)
    inverse = np.linalg.inv(kernel + RIDGE * np.eye(len(examples)))
    coefficients = inverse @ targets
    # Ridge regression's answer for each example, had it been left out, has a closed form.
    report(examples, targets - coefficients / np.diag(inverse) > MARGIN)

    names = sorted({example.head for example in examples if example.hit})
    np.savez_compressed(
        Path(str(WEIGHTS)),
        names=names,
        # A byte a dimension is precise enough, and a quarter of the size.
        examples=np.round(vectors / np.abs(vectors).max(axis=1)[:, None] * 127).astype(np.int8),
        weights=(coefficients[:, None] * shares(names, examples)).astype(np.float32),
    )


if __name__ == "__main__":
    main()
