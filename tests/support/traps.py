"""A plug-in rule that notes each skill judged, and springs what a test has laid for it."""

import os
import signal
import time
from pathlib import Path

from skillsleuth.detectors import Rule


def check(case):
    folder = Path(os.environ["TRAPS"])
    with (folder / "judged").open("a") as log:
        log.write(f"{case.skill.id} {os.getpid()}\n")
    trap = folder / case.skill.id
    kind, has_more, later = trap.read_text().partition(",") if trap.exists() else ("", "", "")
    if has_more:
        trap.write_text(later)
    if kind == "hang":
        (folder / f"hung-{os.getpid()}").touch()
    if kind == "exit":
        raise SystemExit(1)
    if kind == "crash":
        signal.raise_signal(signal.SIGSEGV)
    hoard = b"x" * (300 << 20) if kind == "hoard" else b""
    while kind and trap.exists():
        time.sleep(0.02)
    del hoard
    return ()


trap = Rule(id="trap", title="Trap", check=check, clause="None.", fix="None.")
