"""`skillsleuth worker`: help with a crawl, from this machine or another."""

import sys
from typing import Annotated

import typer

from skillsleuth.cli import audit_flags as flags
from skillsleuth.cli import crawl_flags
from skillsleuth.cli import options as shared
from skillsleuth.cli.flag_groups import Flags, with_flags
from skillsleuth.cli.output import ExitStatus, print_error
from skillsleuth.model import limits
from skillsleuth.model.options import AuditOptions

_OWN = Flags(
    flags.TARGET,
    flags.CONSOLE,
    {"stage": shared.StageOption, "template": flags.CHAT["template"]},
    flags.NETWORK,
    {"assets": flags.MEDIA["assets"]},
    without=("timeout", "profile"),
)


@with_flags
def worker(
    *,
    db: shared.DbOption = shared.DEFAULT_DB,
    run: shared.RunOption = None,
    workers: crawl_flags.Workers = None,
    skills: crawl_flags.Skills = None,
    wait: crawl_flags.Wait = False,
    until: crawl_flags.Until = "",
    stuck_after: crawl_flags.StuckAfter = limits.STUCK_SECONDS,
    max_memory: crawl_flags.MaxMemory = crawl_flags.MAX_MEMORY,
    own: Annotated[AuditOptions, _OWN],
    profile: crawl_flags.Profiles = None,
) -> None:
    """Work on a crawl that `crawl` has begun in the same database, until it is finished.

    Budgets and rules come from the crawl. Code, addresses and secrets come only from these flags.
    """
    from skillsleuth.cli.crawl_progress import show_crawl
    from skillsleuth.workflows.crawl.joining import work

    machine = crawl_flags.machine(workers, profile, until, stuck_after, max_memory, skills)
    with show_crawl() as watcher:
        outcome = work(db, run, own, machine, watcher, wait=wait)
    if outcome is None:
        print("No crawl needs a worker. With --wait it would wait for one.", file=sys.stderr)
    elif outcome.stop:
        print_error(f"the worker stopped: {outcome.stop}")
        raise typer.Exit(ExitStatus.BAD_INPUT if outcome.is_bad_input else ExitStatus.INCOMPLETE)
    else:
        print(f"Run {outcome.run} has no more jobs.", file=sys.stderr)
