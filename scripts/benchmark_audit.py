"""The time and memory of whole audits, beside those of another revision, and any finding lost.

    .venv/bin/python scripts/benchmark_audit.py REVISION SKILL_FOLDER... [--rounds N]

Each skill is audited in one locale, with --no-fetch. A first round installs its packages and gives
the findings. In it the two versions share a database, as after an upgrade, so that the skill keeps
its id. The others are timed: the versions take turns, each with a new database.
The other revision runs on this environment's packages, or on those of --python.
The exit status is 1 if a finding was lost.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from skillsleuth.listings.folder import SkillFolder
from skillsleuth.model.errors import InputError

ROOT = Path(__file__).resolve().parent.parent
WATCH_EVERY_SECONDS = 0.2


class Version(NamedTuple):
    python: str
    source: Path


class Audit(NamedTuple):
    seconds: float
    megabytes: int
    turns: int
    findings: set[tuple[str, str]]


def checked_out(revision: str, scratch: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", revision, "src"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", scratch], input=archive, check=True)
    return scratch / "src"


def audit(version: Version, skill: Path, locale: str, db: Path = Path("new.db")) -> Audit | None:
    """None if there is no report."""
    command = [version.python, "-P", "-m", "skillsleuth", "audit", skill, "--locale", locale]
    command += ["--no-fetch", "--format", "json", "--db", db]
    env = os.environ | {"PYTHONPATH": str(version.source)}
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        started, is_over = time.perf_counter(), threading.Event()
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdout=output, stderr=subprocess.DEVNULL
        )
        with ThreadPoolExecutor() as pool:
            peak = pool.submit(peak_memory, process, is_over)
            try:
                process.wait()
            finally:
                seconds = time.perf_counter() - started
                is_over.set()
        output.seek(0)
        try:
            (result,) = json.load(output)["skills"]
        except ValueError:
            return None
    findings = {(each["rule"], each["fingerprint"]) for each in result["findings"]}
    return Audit(seconds, peak.result() >> 20, result["coverage"]["turns"], findings)


def peak_memory(process: subprocess.Popen, is_over: threading.Event) -> int:
    """With all its descendants. Pages that they share are counted for each, so it errs high."""
    peak = 0
    while not is_over.wait(WATCH_EVERY_SECONDS):
        with suppress(psutil.Error):
            root = psutil.Process(process.pid)
            tree = (root, *root.children(recursive=True))
            peak = max(peak, sum(each.memory_info().rss for each in tree))
    return peak


def compare(versions: list[Version], skill: Path, rounds: int) -> list[Audit] | None:
    try:
        locale = SkillFolder(skill).main_locale
    except InputError:
        return None
    with tempfile.TemporaryDirectory() as folder:
        firsts = [audit(each, skill, locale, Path(folder, "shared.db")) for each in versions]
    if None in firsts:
        return None
    timed = [[audit(each, skill, locale) for each in versions] for _ in range(rounds)]
    if any(None in pair for pair in timed):
        return None
    return [
        first._replace(
            seconds=statistics.median(run.seconds for run in runs),
            megabytes=max(run.megabytes for run in runs),
        )
        for first, *runs in zip(firsts, *timed, strict=True)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("revision")
    parser.add_argument("skills", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--python", default=sys.executable)
    chosen = parser.parse_args()
    pairs, lost = [], 0
    with tempfile.TemporaryDirectory() as scratch:
        other = Version(chosen.python, checked_out(chosen.revision, Path(scratch)))
        versions = [other, Version(sys.executable, ROOT / "src")]
        for python, source in versions:
            subprocess.run([python, "-m", "compileall", "-qq", source], check=True)
        print(f"{'':36}{'seconds':>14}{'ratio':>7}{'turns':>14}{'peak MB':>12}   (then, now)")
        for skill in chosen.skills:
            name = f"{skill.resolve().name:36.35}"
            if not (pair := compare(versions, skill.resolve(), max(chosen.rounds, 1))):
                print(f"{name}left out: a version gives no report")
                continue
            then, now = pair
            pairs.append(pair)
            times = f"{then.seconds:7.2f}{now.seconds:7.2f}{now.seconds / then.seconds:7.2f}"
            print(f"{name}{times}{then.turns:7}{now.turns:7}{then.megabytes:6}{now.megabytes:6}")
            for rule, fingerprint in sorted(then.findings - now.findings):
                lost += 1
                is_refound = any(rule == other for other, _ in now.findings - then.findings)
                aside = ", though the rule has a new one" if is_refound else ""
                print(f"    lost: {rule} {fingerprint}{aside}")
            sys.stdout.flush()
    if not pairs:
        return 2
    before, after = (sum(each.seconds for each in side) for side in zip(*pairs, strict=True))
    median = statistics.median(now.seconds / then.seconds for then, now in pairs)
    print(f"{f'{len(pairs)} skills':36}{before:7.2f}{after:7.2f}{after / before:7.2f}")
    peak = max(now.megabytes for _, now in pairs)
    print(f"Median ratio {median:.2f}; at most {peak} MB; {lost} findings lost")
    return 1 if lost else 0


if __name__ == "__main__":
    sys.exit(main())
