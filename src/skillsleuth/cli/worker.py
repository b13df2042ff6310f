"""`skillsleuth worker`: help with a crawl, from this machine or another."""

import sys

import typer

from skillsleuth.cli import audit_flags as flags
from skillsleuth.cli import crawl_flags
from skillsleuth.cli import options as shared
from skillsleuth.cli.output import ExitStatus, print_error
from skillsleuth.model import limits


def worker(
    db: shared.DbOption = shared.DEFAULT_DB,
    run: shared.RunOption = None,
    workers: crawl_flags.Workers = None,
    skills: crawl_flags.Skills = None,
    wait: crawl_flags.Wait = False,
    until: crawl_flags.Until = "",
    stuck_after: crawl_flags.StuckAfter = limits.STUCK_SECONDS,
    max_memory: crawl_flags.MaxMemory = crawl_flags.MAX_MEMORY,
    via: flags.Via = "local",
    url: flags.Url = "",
    handler: flags.Handler = "",
    env: flags.Env = None,
    pace: flags.Pace = None,
    driver: flags.Driver = "playwright",
    grid_url: flags.GridUrl = "",
    browser: flags.Browser = None,
    profile: crawl_flags.Profiles = None,
    selectors: flags.Selectors = None,
    template: flags.Template = None,
    no_fetch: flags.NoFetch = False,
    offline: shared.OfflineOption = False,
    allow_host: flags.AllowHost = None,
    assets: flags.Assets = None,
) -> None:
    """Work on a crawl that `crawl` has begun in the same database, until it is finished.

    Budgets and rules come from the crawl. Code, addresses and secrets come only from these flags.
    """
    from skillsleuth.cli.crawl_progress import show_crawl
    from skillsleuth.workflows.audit_options import AuditOptions
    from skillsleuth.workflows.crawl.commands import work

    own = AuditOptions(
        via=via,
        url=url,
        handler=handler,
        env=dict(map(shared.variable, env or ())),
        pace=pace,
        driver=driver,
        grid_url=grid_url,
        browser=browser,
        selectors=selectors,
        template=template,
        no_fetch=no_fetch,
        offline=offline,
        allow_hosts=allow_host or (),
        assets=assets,
    )
    machine = crawl_flags.machine(workers, profile, until, stuck_after, max_memory, skills)
    with show_crawl() as watcher:
        ending = work(db, run, own, machine, watcher, wait=wait)
    if ending is None:
        print("No crawl needs a worker. With --wait it would wait for one.", file=sys.stderr)
    elif ending.stop:
        print_error(f"the worker stopped: {ending.stop}")
        raise typer.Exit(ExitStatus.BAD_INPUT if ending.is_bad_input else ExitStatus.INCOMPLETE)
    else:
        print(f"Run {ending.run} has no more jobs.", file=sys.stderr)
