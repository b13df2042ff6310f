"""Reading a catalogue and comparing two crawls, at 5,000 and at 55,000 generated listings.

Each figure comes from a fresh process. Linear time gives a ratio of 11, and flat memory one of 1.
"""

import argparse
import csv
import json
import multiprocessing
import os
import random
import resource
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from skillsleuth.listings.source import SourceOptions, read_source
from skillsleuth.model.catalogue import Entry
from skillsleuth.model.finding import SkillReport, Verdict
from skillsleuth.model.recording import Recording
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Origin
from skillsleuth.net.client import HttpClient
from skillsleuth.reports.diff import write_json
from skillsleuth.storage import Store
from skillsleuth.storage.documents import pack
from skillsleuth.storage.rows import ReportRows, report_rows
from skillsleuth.storage.saving import save_reports
from skillsleuth.workflows.results.diff import compared

WORDS = "the owl and you can hear a new tide story with this quiz about rivers for your day".split()
CHANGED_SHARE = 10  # one skill in this many


def listings(count: int) -> Iterator[dict[str, str]]:
    generator = random.Random(0)
    for number in range(count):
        name = " ".join(generator.sample(WORDS, 3))
        yield {
            "ASIN": f"B0{number:08}",
            "Title": name.title(),
            "Developer": f"by Maker {number % 900}",
            "Category": generator.choice(["Kids > Games", "News", "Health & Fitness"]),
            "Description": " ".join(generator.choices(WORDS, k=90)),
            "Examples": f"Alexa, open {name}|Alexa, ask {name} for more",
            "Permissions": generator.choice(["", "Email Address, First Name"]),
            "Privacy Policy": generator.choice(["", f"https://maker{number % 900}.example/p"]),
        }


def entries(path: Path) -> Iterator[Entry]:
    found = read_source(str(path), SourceOptions(), HttpClient(offline=True))
    return (item for item in found if isinstance(item, Entry))


def prepare(folder: Path, count: int) -> None:
    with (folder / "csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(next(listings(1))))
        writer.writeheader()
        writer.writerows(listings(count))
    with (folder / "jsonl").open("w") as file:
        file.writelines(f"{json.dumps(row)}\n" for row in listings(count))
    with Store.open(folder / "diff") as store:
        for is_second in (False, True):
            run, rows = store.start_run("crawl"), stored_rows(folder / "csv", is_second)
            while batch := list(islice(rows, 1000)):
                with store.database.transaction(write=True) as connection:
                    save_reports(connection, run, batch)


def stored_rows(path: Path, is_second: bool) -> Iterator[ReportRows]:
    settings = pack(RuleSettings())
    for number, entry in enumerate(entries(path)):
        skill = entry.skill
        if is_second and number % CHANGED_SHARE == 0:
            skill = replace(skill, description="All new.")
        yield report_rows(SkillReport(Recording(skill), Verdict()), settings, Origin())


def measure(path: Path, count: int) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    started = time.process_time()
    if path.name == "diff":
        with compared(str(path)) as comparison, Path(os.devnull).open("wb") as nowhere:
            write_json(comparison, nowhere)
        seen = comparison.totals.skills.total() + comparison.unchanged
    else:
        seen = sum(1 for _ in entries(path))
    if seen != count:
        raise SystemExit(f"{path.name}: {seen} skills of {count}")
    return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[5_000, 55_000])
    sizes = parser.parse_args().sizes
    results: dict[str, list[tuple[float, float]]] = {"csv": [], "jsonl": [], "diff": []}
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for count in sizes:
            with tempfile.TemporaryDirectory() as scratch:
                pool.apply(prepare, (Path(scratch), count))
                for name, figures in results.items():
                    figures.append(pool.apply(measure, (Path(scratch) / name, count)))
    for name, ((few_s, few_mb), (many_s, many_mb)) in results.items():
        print(
            f"{name:6} {few_s:5.1f} s -> {many_s:5.1f} s (x{many_s / few_s:.1f})   "
            f"{few_mb:4.0f} MB -> {many_mb:4.0f} MB (x{many_mb / few_mb:.2f})"
        )


if __name__ == "__main__":
    main()
