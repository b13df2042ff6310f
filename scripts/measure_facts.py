"""How the fact detectors do on the packs' held-out examples, which no model has learnt from.

Run: .venv/bin/python scripts/measure_facts.py [--misses] [LANGUAGE ...]

An example is right if it gives exactly its labels' kinds of fact. Most were written to be hard.
"""

import argparse
from collections import Counter

from skillsleuth.corpora import packs
from skillsleuth.corpora.examples import Example, examples
from skillsleuth.detectors.facts import FactFinder
from skillsleuth.language.engines import Engines
from skillsleuth.model.turn import Source
from skillsleuth.net.models import ModelCache

# A request is one thing, whether it is answered by voice or in the app.
ALIKE = {"permission": "asks"}


def compare(finder: FactFinder, example: Example) -> tuple[set[str], set[str]]:
    """The labels that it should give, and those that it does."""
    wanted = {label.partition(":")[0] for label in example.labels}
    source = Source.DESCRIPTION if "uses" in wanted else Source.SPEECH
    (found,) = finder.find([example.text], source, example.language)
    alike = ALIKE | (dict.fromkeys(["asks", "permission"], "uses") if "uses" in wanted else {})
    given = {fact.label for fact in found.facts if fact.label}
    return {alike.get(each, each) for each in wanted}, {alike.get(each, each) for each in given}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=packs.languages("facts"))
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    finder = FactFinder(Engines(ModelCache()))
    hits, missed, false = Counter(), Counter(), Counter()
    for language in arguments.languages:
        held_out, right = [example for example in examples(language) if example.is_held_out], 0
        for example in held_out:
            wanted, given = compare(finder, example)
            hits.update(wanted & given)
            missed.update(wanted - given)
            false.update(given - wanted)
            right += wanted == given
            if arguments.misses and wanted != given:
                print(f"  {sorted(wanted)} as {sorted(given)}: {example.text}")
        print(f"{language}: {right} of {len(held_out)} right, {right / len(held_out):.1%}")
    for label in sorted(hits + missed):
        print(f"{label:12} finds {hits[label]} of {(hits + missed)[label]}, {false[label]} false")


if __name__ == "__main__":
    main()
