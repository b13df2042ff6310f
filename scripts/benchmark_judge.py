"""What judging costs, on the latest run of a database: benchmark_judge.py [DB]."""

import sys
import time
from dataclasses import replace

from skillsleuth.language.engines import Engines
from skillsleuth.net.models import ModelCache
from skillsleuth.storage import Store
from skillsleuth.workflows.results.settings import new_judge


def cpu_seconds(judge, recording, only=None):
    start = time.process_time()
    judge.judge(recording, only=only)
    return time.process_time() - start


def measure(judge, recording):
    first = cpu_seconds(judge, recording)
    again = min(cpu_seconds(judge, recording) for _ in range(3))
    opening = replace(recording, steps=recording.steps[:1])
    single = min(cpu_seconds(judge, opening, {"missing-privacy-policy"}) for _ in range(20))
    print(
        f"{recording.skill.id}: {len(recording.steps)} steps judged in {first:.2f} CPU-seconds, "
        f"of which the rules take {again / first:.0%} ({again:.2f}); "
        f"one rule on one turn takes 1/{again / single:.0f} of that"
    )


if __name__ == "__main__":
    judge = new_judge(Engines(ModelCache()))
    with Store.open(sys.argv[1] if sys.argv[1:] else "skillsleuth.db", create=False) as source:
        for stored in source.reports():
            measure(judge, stored.recording)
