"""Queries and exports on a large crawl: benchmark_reports.py DB [--skills N] [--formats F ...].

The database is filled with generated skills if it does not exist, and reused if it does.
"""

import argparse
import os
import random
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from skillsleuth.corpora.rules import catalogue
from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import (
    Confidence,
    Evidence,
    Finding,
    NotChecked,
    Severity,
    SkillReport,
    Verdict,
    digest,
)
from skillsleuth.model.recording import Coverage, Recording, Step
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.skill import PolicyStatus, PrivacyPolicy, Skill
from skillsleuth.model.turn import Part, Source, Turn
from skillsleuth.storage import Store

MEMORY_LIMIT_MB = 300
REPEATS = 3
STEPS = 8
CATEGORIES = "GAMES CHILDRENS_GAMES HEALTH_AND_FITNESS NEWS MUSIC EDUCATION WEATHER FOOD".split()
WORDS = """amber brisk canyon daily ember forest garden harbour island jolly kitchen lantern meadow
    night ocean pocket quiet river story tiny urban velvet winter yellow zebra""".split()


def generated(number):
    """About three findings a skill, with a few prolific developers, as in a store."""
    rng, rules = random.Random(number), catalogue()
    policy = PrivacyPolicy(
        PolicyStatus.TEXT,
        f"https://example.com/{number}/privacy",
        " ".join(rng.choices(WORDS, k=100)),
        fetched_at=datetime(2026, 3, 18, tzinfo=UTC),
        sha256=f"{rng.getrandbits(256):064x}",
    )
    skill = Skill(
        f"B{rng.getrandbits(36):09X}{number}",
        " ".join(rng.sample(WORDS, 3)).title(),
        developer=f"Studio {int(20_000 * rng.random() ** 4)}",
        category=rng.choice(CATEGORIES),
        privacy_policy=policy,
    )
    steps = []
    for index in range(STEPS):
        speech = f"{' '.join(rng.choices(WORDS, k=16)).capitalize()}. Shall we go on?"
        said = rng.choice(WORDS) if index else f"open {skill.name.lower()}"
        parent = rng.randrange(max(0, index - 2), index) if index else None
        steps.append(Step(index, parent, Turn(said, (Part(Source.SPEECH, speech),))))
    recording = Recording(skill, tuple(steps), Coverage(STEPS, STEPS))
    broken = rng.sample(list(rules), rng.choice((0, 0, 1, 2, 3, 4, 6, 8)))
    findings = [found(rule, recording, rng.choice(steps)) for rule in broken]
    findings.sort(key=lambda finding: -finding.severity.rank)
    gaps = rng.sample(list(rules)[:12], rng.choice((0, 0, 1, 3)))
    verdict = Verdict(
        tuple(findings),
        tuple(NotChecked(rule, "an audio file was not read") for rule in gaps),
        checked=tuple(rule for rule in rules if rule not in gaps),
    )
    return SkillReport(recording, verdict)


def found(rule, recording, step):
    entry = catalogue()[rule]
    return Finding(
        rule,
        Severity(entry["severity"]),
        Confidence.HIGH,
        f"{entry['title']}.",
        entry["fix"],
        entry["clause"],
        "generated",
        digest(rule, recording.skill.id, "generated"),
        Evidence(Source.SPEECH, step.turn.speech, (0, 12)),
        tuple(one.turn.said for one in recording.path_to(step)),
        step=step.id,
    )


def build(path, skills):
    draft = path.with_name(f"{path.name}.{os.getpid()}.draft")
    with Store.open(draft) as store:
        with store.database.transaction() as connection:
            connection.exec_driver_sql("COMMIT")  # these cannot be set inside a transaction
            connection.exec_driver_sql("PRAGMA synchronous = OFF")
            connection.exec_driver_sql("PRAGMA journal_mode = MEMORY")
        run = store.start_run("crawl")
        for number in range(skills):
            store.save(run, generated(number), RuleSettings())
        store.finish_run(run)
    draft.replace(path)


def time_queries(store):
    everything, search = Filter(), Filter(text="velvet zebra")
    skills, findings = store.skills(everything).total, store.findings(everything).total
    print(f"{skills:,} skills, {findings:,} findings")
    queries = {
        "skills, first page": lambda: store.skills(everything),
        "skills, last page": lambda: store.skills(everything, skills - 1),
        "skills, searched": lambda: store.skills(search),
        "findings, first page": lambda: store.findings(everything),
        "findings, last page": lambda: store.findings(everything, findings - 1),
        "findings, searched": lambda: store.findings(search),
        "one skill's report": lambda: store.report(skills // 2),
        "checked, by rule": lambda: store.rule_counts(everything),
    }
    for by in ("rule", "category", "developer", "depth"):
        queries[f"totals by {by}"] = lambda by=by: store.totals(everything, by, 50)
    for name, query in queries.items():
        times = []
        for _ in range(REPEATS):
            start = time.process_time()
            query()
            times.append(time.process_time() - start)
        print(f"{name:<24}{min(times):7.3f} CPU-seconds")


def measure_export(db, name):
    """The real command's peak memory, in megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "export")
        options = ["--db", str(db), "--format", name, "-o", str(output), "--fail-on", "never"]
        command = [sys.executable, "-m", "skillsleuth", "report", *options]
        _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ), 0)
        if status:
            sys.exit(f"the {name} export failed")
        peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
        seconds, size = usage.ru_utime + usage.ru_stime, output.stat().st_size / 1e6
    print(f"{name:<24}{seconds:7.1f} CPU-seconds, {peak:.0f} MB of memory, {size:.0f} MB written")
    return peak


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", type=Path)
    parser.add_argument("--skills", type=int, default=55_000)
    parser.add_argument("--formats", nargs="*", default=["csv"])
    arguments = parser.parse_args()
    if not arguments.db.exists():
        build(arguments.db, arguments.skills)
    with Store.open(arguments.db, create=False) as opened:
        time_queries(opened)
    peaks = [measure_export(arguments.db, name) for name in arguments.formats]
    if max(peaks, default=0) >= MEMORY_LIMIT_MB:
        sys.exit(f"an export took {MEMORY_LIMIT_MB} MB of memory or more")
