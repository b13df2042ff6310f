"""One unbroken conversation of 1,000 and of 4,000 turns, from its log to every export.

Linear cost gives a ratio of 4. In the faulty log, every turn breaks a rule.
"""

import argparse
import csv
import io
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from skillsleuth.language.engines import Engines
from skillsleuth.listings.source import SourceOptions, read_source
from skillsleuth.model.catalogue import Entry
from skillsleuth.model.finding import SkillReport
from skillsleuth.model.rules import RuleSettings
from skillsleuth.net.client import HttpClient
from skillsleuth.net.models import ModelCache
from skillsleuth.reports.diff import write_json
from skillsleuth.reports.formats import Format
from skillsleuth.reports.writers import write
from skillsleuth.storage import Store
from skillsleuth.workflows.results.diff import compared
from skillsleuth.workflows.results.export import stored_export
from skillsleuth.workflows.results.settings import new_judge

PLACES = "dock lighthouse marsh ferry chapel quarry dune inn".split()
FAULTS = (
    "Please give us five stars.",
    "What is your email address?",
    "You have undefined points.",
    "Visit shop{turn}.example.com to buy more.",
    "You are a stupid idiot, player {turn}.",
    "Hello {{name{turn}}}.",
)

# CPU seconds, and the bytes written
Costs = dict[str, tuple[float, int]]


def write_log(path: Path, turns: int, prize: str, is_faulty: bool) -> None:
    generator = random.Random(0)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["name", "category", "Q", "A"])
        for turn in range(turns):
            here, there = generator.sample(PLACES, 2)
            fault = FAULTS[turn % len(FAULTS)].format(turn=turn) if is_faulty else ""
            greeting = "" if turn else "Welcome to Tide Walk."
            speech = f"{greeting} {fault} The {here} holds {turn} {prize}. On to the {there}?"
            writer.writerow(["Tide Walk", "Kids", speech, there])


def measure(folder: Path, turns: int, is_faulty: bool, engines: Engines) -> Costs:
    costs: Costs = {}

    @contextmanager
    def stage(name: str) -> Iterator[io.BytesIO]:
        started, out = time.process_time(), io.BytesIO()
        yield out
        costs[name] = time.process_time() - started, out.tell()

    judge = new_judge(engines)
    with Store.open(folder / "db") as store:
        for prize in ("shells", "pearls"):
            write_log(folder / "log.csv", turns, prize, is_faulty)
            with stage("import"):
                (entry,) = read_source(str(folder / "log.csv"), SourceOptions(), HttpClient())
            if not (isinstance(entry, Entry) and entry.recording):
                raise SystemExit(f"the log was not read: {entry}")
            if len(entry.recording.steps) != turns:
                raise SystemExit(f"{len(entry.recording.steps)} turns of {turns}")
            with stage("judge"):
                report = SkillReport(entry.recording, judge.judge(entry.recording))
            with stage("store"):
                store.save(store.start_run("crawl"), report, RuleSettings())
        print(f"{turns:,} turns, {len(report.verdict.findings):,} findings")
        for name in Format:
            with stage(name) as out, stored_export(store) as export:
                write(name, export, out)
        with stage("pseudonymised") as out, stored_export(store, pseudonymise=True) as export:
            write(Format.JSON, export, out)
    with stage("diff") as out, compared(str(folder / "db")) as comparison:
        write_json(comparison, out)
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[1_000, 4_000])
    parser.add_argument("--faulty", action="store_true")
    arguments = parser.parse_args()
    engines, results = Engines(ModelCache()), []
    for turns in (12, *arguments.sizes):  # the first loads the models
        with tempfile.TemporaryDirectory() as scratch:
            results.append(measure(Path(scratch), turns, arguments.faulty, engines))
    _, few, many = results
    for name, (seconds, size) in many.items():
        growth = f"   {size / 1e6:6.2f} MB (x{size / few[name][1]:.1f})" if size else ""
        ratio = seconds / few[name][0]
        print(f"{name:14} {few[name][0]:5.2f} s -> {seconds:5.2f} s (x{ratio:.1f}){growth}")


if __name__ == "__main__":
    main()
