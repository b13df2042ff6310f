"""The labelled sentences of each language pack, from which the fact models learn.

The labels are defined in data/facts/labels.toml.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from zlib import crc32

from skillsleuth.corpora import packs

_NO_LABEL = "none"


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    labels: frozenset[str]
    language: str
    file: str

    @property
    def is_held_out(self) -> bool:
        """One in 25 is kept from training, to measure on."""
        return crc32(self.text.encode()) % 25 == 0


def examples(language: str) -> Iterator[Example]:
    """A heading in brackets gives all the labels of each line below it."""
    for file in sorted((packs.FOLDER / language / "examples").glob("*.txt")):
        labels: frozenset[str] = frozenset()
        for line in map(str.strip, file.read_text(encoding="utf-8").splitlines()):
            if line.startswith("[") and line.endswith("]"):
                labels = frozenset(line[1:-1].split()) - {_NO_LABEL}
            elif line and not line.startswith("# "):
                yield Example(line, labels, language, file.stem)
