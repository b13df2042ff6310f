"""A crawl's progress on standard error: a bar on a terminal, and plain lines elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from rich.progress import BarColumn, SpinnerColumn, TextColumn
from rich.progress import Progress as Bars
from rich.table import Column

from skillsleuth.cli.progress import Seldom
from skillsleuth.model.crawl import Notice, Progress
from skillsleuth.reports.crawl_summary import progress_line
from skillsleuth.reports.inert import inert
from skillsleuth.reports.text import head

_NOTICE_LENGTH = 600


@contextmanager
def show_crawl() -> Iterator[Callable[[Notice | Progress], None]]:
    if not sys.stderr.isatty():
        yield partial(_print_plainly, Seldom())
        return
    # The bar gets what room the words leave, so that they stay on one line.
    text = TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True))
    console = Console(stderr=True)
    columns = SpinnerColumn(), text, BarColumn(bar_width=None, table_column=Column(ratio=1))
    with Bars(*columns, console=console, transient=True, expand=True, refresh_per_second=4) as bars:
        bar = bars.add_task("", total=None)

        def show(event: Notice | Progress) -> None:
            if isinstance(event, Notice):
                console.out(_line(event), highlight=False)
            else:
                line = progress_line(event)
                bars.update(bar, description=line, completed=event.done, total=event.total)

        yield show


def _print_plainly(seldom: Seldom, event: Notice | Progress) -> None:
    if isinstance(event, Notice):
        print(_line(event), file=sys.stderr, flush=True)
    elif seldom.is_due():
        print(f"{time.strftime('%H:%M:%S')}  {progress_line(event)}", file=sys.stderr, flush=True)


def _line(notice: Notice) -> str:
    return inert(head(notice.text, _NOTICE_LENGTH))
