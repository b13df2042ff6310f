"""The time and memory of whole audits, beside those of another revision, and any finding lost.

    .venv/bin/python scripts/benchmark_audit.py REVISION SKILL_FOLDER... [--rounds N]

Each skill is audited in one locale, with --no-fetch and a new database. A first round installs its
packages and watches memory, and is not timed;
 in the others the two versions take turns, and the median counts.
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
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from skillsleuth.listings.folder import SkillFolder
from skillsleuth.model.errors import InputError

ROOT = Path(__file__).resolve().parent.parent
WATCH_EVERY_SECONDS = 0.05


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


def audit(version: Version, skill: Path, locale: str, *, watch_memory: bool) -> Audit | None:
    """None if there is no report. Watching takes time, so it is done in a round of its own."""
    command = [version.python, "-P", "-m", "skillsleuth", "audit", skill, "--locale", locale]
    command += ["--no-fetch", "--format", "json"]
    env = os.environ | {"PYTHONPATH": str(version.source)}
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdout=output, stderr=subprocess.DEVNULL
        )
        while watch_memory and process.poll() is None:
            peak = max(peak, memory_of(process))
            time.sleep(WATCH_EVERY_SECONDS)
        process.wait()
        seconds = time.perf_counter() - started
        output.seek(0)
        try:
            (result,) = json.load(output)["skills"]
        except ValueError:
            return None
    findings = {(each["rule"], each["fingerprint"]) for each in result["findings"]}
    return Audit(seconds, peak >> 20, result["coverage"]["turns"], findings)


def memory_of(process: subprocess.Popen) -> int:
    """With all its descendants. Pages that they share are counted for each, so it errs high."""
    total = 0
    with suppress(psutil.Error):
        root = psutil.Process(process.pid)
        for each in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                total += each.memory_info().rss
    return total


def compare(versions: list[Version], skill: Path, rounds: int) -> list[Audit] | None:
    try:
        locale = SkillFolder(skill).main_locale
    except InputError:
        return None
    results = [[audit(each, skill, locale, watch_memory=True)] for each in versions]
    if any(runs == [None] for runs in results):
        return None
    for _ in range(rounds):
        for version, runs in zip(versions, results, strict=True):
            runs.append(audit(version, skill, locale, watch_memory=False))
    if any(None in runs for runs in results):
        return None
    return [
        first._replace(seconds=statistics.median(run.seconds for run in timed))
        for first, *timed in results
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
