"""Audit examples/story-time through the local simulator, on each driver, and without a browser.

Prints turns a second by the clock, from the first answered turn to the last, and which findings
of the local black-box audit the console's lacks or adds. Run: python scripts/benchmark_console.py
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from skillsleuth.model.events import Event, Exploring
from skillsleuth.model.options import AuditOptions
from skillsleuth.workflows.audit.run import run_audit

STORY_TIME = Path(__file__).parent.parent / "examples" / "story-time"


@contextmanager
def simulator() -> Iterator[str]:
    command = [sys.executable, "-m", "skillsleuth", "simulator", STORY_TIME, "--port=0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "--no-fetch"], text=True, **pipes) as served:
        try:
            yield served.stdout.readline().strip()
        finally:
            served.terminate()


def measure(name: str, options: AuditOptions) -> set[str]:
    moments = []

    def note(event: Event) -> None:
        if isinstance(event, Exploring):
            moments.append(time.monotonic())

    (report,) = run_audit(STORY_TIME, options, None, note)
    rate = (len(moments) - 1) / (moments[-1] - moments[0])
    found = {f"{one.rule} ({one.evidence.source})" for one in report.verdict.findings}
    load = os.getloadavg()[0]
    print(f"{name:11}{len(moments):5} turns {rate:7.1f} a second {len(found)} found, {load=:.1f}")
    return found


def main() -> None:
    local = measure("local", AuditOptions(black_box=True, no_fetch=True))
    for driver in sys.argv[1:] or ("playwright", "selenium"):
        with simulator() as url:
            options = AuditOptions(via="console", url=url, driver=driver, no_fetch=True)
            found = measure(driver, options)
        print(f"{'':11}lacks {sorted(local - found)}, adds {sorted(found - local)}")


if __name__ == "__main__":
    main()
