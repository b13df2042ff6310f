"""Live progress on standard error: a spinner and bars on a terminal, plain lines elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from skillsleuth.model.events import Counting, Downloading, Event, Exploring, Listener, Working
from skillsleuth.reports.inert import inert

FIRST_GAP, LONGEST_GAP = 2, 60


@contextmanager
def show_progress() -> Iterator[Listener]:
    if not sys.stderr.isatty():
        yield _PlainLines()
        return
    display = _LiveDisplay()
    try:
        yield display
    finally:
        display.stop()


class Seldom:
    """Ever longer gaps: a night's log stays short, and a short run still shows that it is alive."""

    def __init__(self) -> None:
        self._due, self._gap = 0.0, FIRST_GAP

    def is_due(self) -> bool:
        if time.monotonic() < self._due:
            return False
        self._due = time.monotonic() + self._gap
        self._gap = min(2 * self._gap, LONGEST_GAP)
        return True


class _PlainLines:
    def __init__(self) -> None:
        self._last = ""
        self._seldom = Seldom()

    def __call__(self, event: Event) -> None:
        if isinstance(event, Exploring):
            return
        line = f"Downloading {event.name}" if isinstance(event, Downloading) else event.stage
        if line != self._last:
            self._last = line
            print(f"{inert(line)} ...", file=sys.stderr)
        if isinstance(event, Counting) and self._seldom.is_due() and event.done:
            print(f"{inert(line)}: {event.done:,} of {event.total:,}", file=sys.stderr)


class _LiveDisplay:
    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn
        from rich.table import Column

        self._progress = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=20),
            TextColumn(
                "{task.fields[detail]}",
                "dim",
                markup=False,
                table_column=Column(ratio=1, no_wrap=True),
            ),
            console=Console(stderr=True),
            transient=True,
            expand=True,
            redirect_stdout=False,
        )
        self._stage = ""

    def __call__(self, event: Event) -> None:
        match event:
            case Working(stage):
                self._show(stage)
            case Downloading(name, done, total):
                size = f"{done >> 20} of {total >> 20} MB" if total else f"{done >> 20} MB"
                self._show(f"Downloading {name}", size, done, total)
                if total and done >= total:
                    self.stop()
            case Counting(stage, done, total, item):
                self._show(stage, f'{done + 1} of {total}  "{item}"', done, total)
            case Exploring(turns, states, unexplored, said):
                detail = f'{turns} turns, {states} states, {unexplored} paths left  "{said}"'
                self._show("Exploring", detail)

    def _show(self, stage: str, detail: str = "", done: int = 0, total: int | None = None) -> None:
        if stage != self._stage:
            self._stage = stage
            for task in self._progress.task_ids:
                self._progress.remove_task(task)
            self._progress.add_task(inert(stage), total=None, detail="")
            self._progress.start()
        task = self._progress.task_ids[0]
        self._progress.update(task, detail=inert(detail), completed=done, total=total)

    def stop(self) -> None:
        self._stage = ""
        self._progress.stop()
