"""Paraphrase testing and repair over a folder of skills or interaction models.

.venv/bin/python scripts/benchmark_paraphrases.py FOLDER [--no-timing] [FLAGS OF paraphrase]

Each skill's English model is run as a user would run it: once plainly, which is timed, and once
with --fix. With --no-timing only the second is run.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median
from typing import Any

COLUMNS = ("seeds", "wordings", "before", "after", "unseen", "added", "broken")


def paraphrase(subject: Path, *flags: str) -> tuple[dict[str, Any], float, float]:
    """The test's results, with the seconds that it took on the clock and on the CPU."""
    command = [sys.executable, "-m", "skillsleuth", "paraphrase", str(subject), *flags]
    with tempfile.TemporaryDirectory() as scratch:
        started, used = time.perf_counter(), sum(os.times()[2:4])
        done = subprocess.run(
            [*command, "--format", "json"], cwd=scratch, capture_output=True, text=True, check=False
        )
        seconds, cpu = time.perf_counter() - started, sum(os.times()[2:4]) - used
    if done.returncode not in (0, 1):
        raise LookupError(done.stderr.strip().rpartition("\n")[2])
    return json.loads(done.stdout)["skills"][0]["paraphrases"], seconds, cpu


def figures(test: dict[str, Any]) -> Counter[str]:
    repair = test["repair"]
    return Counter(
        seeds=len(test["seeds"]),
        wordings=len(test["trials"]),
        before=repair["cross_validation"]["before"],
        after=repair["after"],
        unseen=repair["cross_validation"]["after"],
        added=len(repair["added"]),
        intents=len({seed["intent"] for seed in test["seeds"]}),
        spare=repair["spare"]["tried"],
        newly=sum(fold["broken"] for fold in repair["cross_validation"]["folds"]),
        broken=repair["samples_broken"],
        samples=repair["samples_checked"],
        **test["results"],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--no-timing", action="store_true")
    arguments, flags = parser.parse_known_args()
    total: Counter[str] = Counter()
    times: list[tuple[float, float]] = []
    print(f"{'':32}" + "".join(f"{name:>9}" for name in (*COLUMNS, "seconds")))
    for subject in sorted(arguments.folder.resolve().iterdir()):
        try:
            if not arguments.no_timing:
                times.append(paraphrase(subject, *flags)[1:])
            row = figures(paraphrase(subject, "--fix", *flags)[0])
        except LookupError as error:
            print(f"{subject.name[:31]:32}left out: {error}")
            continue
        total.update(row)
        cells = "".join(f"{row[name]:9}" for name in COLUMNS)
        print(f"{subject.name[:31]:32}{cells}{f'{times[-1][0]:9.1f}' if times else ''}", flush=True)
    if not total["before"]:
        sys.exit("No failure was found, so there is nothing to measure.")
    kinds = ("fallback", "no_activation", "ambiguous", "unexplained", "wrong_slot", "set_aside")
    print(f"{'all':32}" + "".join(f"{total[name]:9}" for name in COLUMNS))
    print(f"\n{total['seeds']} seeds of {total['intents']} intents")
    print(f"Paraphrases a seed, without repeats: {total['wordings'] / (total['seeds'] or 1):.1f}")
    print("Results:", ", ".join(f"{total[kind]} {kind}" for kind in kinds))
    print(f"Removed, of the same wordings: {1 - total['after'] / total['before']:.1%}")
    print(f"Removed, under cross-validation: {1 - total['unseen'] / total['before']:.1%}")
    print(f"  {total['unseen']} are left, of which {total['newly']} had passed")
    print(f"  {total['spare']} spare wordings were learnt from, and never scored")
    print(f"Samples added: {total['added']}, {total['added'] / total['intents']:.1f} an intent")
    print(f"Original samples broken: {total['broken']} of {total['samples']}")
    if times:
        seconds, cpu = map(median, zip(*times, strict=True))
        print(f"Median a skill: {seconds:.1f} s, {cpu:.1f} CPU-seconds")


if __name__ == "__main__":
    main()
