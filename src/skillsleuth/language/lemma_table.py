"""LemmInflect's table of English words."""

import csv
import gzip
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from skillsleuth.model.errors import EngineMissingError


def lemma_rows() -> Iterator[tuple[str, str, list[str]]]:
    """Each word that is written without a capital, with a part of speech and its lemmas."""
    # Found without importing the package, which would import spaCy and take seconds.
    package = find_spec("lemminflect")
    folder = Path(package.origin).parent if package and package.origin else None
    if folder is None or not (path := folder / "resources" / "lemma_lu.csv.gz").is_file():
        raise EngineMissingError("LemmInflect's word table is missing; install SkillSleuth again")
    with gzip.open(path, "rt", encoding="utf-8") as table:
        for word, category, lemmas in csv.reader(table):
            if word.islower():
                yield word, category, lemmas.lower().split("/")
