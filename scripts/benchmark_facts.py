"""Compare the cost of finding facts with that of embedding every sentence, within one run.

Run: .venv/bin/python scripts/benchmark_facts.py [CATALOGUE.csv]

With a catalogue, its Description column is judged; without one, a quiz's worth of made-up speech.
"""

import csv
import sys
import time
from collections import Counter
from pathlib import Path

from skillsleuth.detectors.facts import FactFinder
from skillsleuth.language.engines import Engines
from skillsleuth.language.text import sentences
from skillsleuth.model.turn import Source
from skillsleuth.net.models import ModelCache

SAMPLE = 200


def quiz() -> list[str]:
    return [
        f"You have {n} points, and you are in place {n + 1}. Question {n}: what is {n} plus {n}?"
        for n in range(500)
    ]


def descriptions(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row["Description"] for row in csv.DictReader(file)]


def main(arguments: list[str]) -> None:
    texts = descriptions(Path(arguments[0])) if arguments else quiz()
    distinct = list(dict.fromkeys(part for text in texts for part in sentences(text)))
    embedder = (engines := Engines(ModelCache())).embedder

    start = time.process_time()
    found = FactFinder(engines).find(texts, Source.DESCRIPTION if arguments else Source.SPEECH)
    finding = time.process_time() - start

    sample = distinct[:: max(len(distinct) // SAMPLE, 1)]
    start = time.process_time()
    embedder.embed(sample)
    embedding = (time.process_time() - start) * len(distinct) / len(sample)

    print(f"{len(texts)} texts, {len(distinct)} distinct sentences: {finding:.1f} CPU seconds")
    print(f"{finding / embedding:.2f} of the cost of embedding them all")
    kinds = Counter(kind for each in found for kind in {fact.kind for fact in each.facts})
    for kind, count in kinds.most_common():
        print(f"{count:6} {kind}")


if __name__ == "__main__":
    main(sys.argv[1:])
