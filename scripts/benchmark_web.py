"""The review app on a large crawl: benchmark_web.py DB [--skills N].

The database is that of benchmark_reports.py, and is built if it does not exist. Each page is
loaded in Chromium, and timed from the request to the load event.
"""

import argparse
import shutil
import statistics
import sys
import threading
import time
from pathlib import Path

from benchmark_reports import build
from playwright.sync_api import sync_playwright

from skillsleuth.web.review.app import review_server

LIMIT_SECONDS = 1.0
REPEATS = 3
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
PAGES = {
    "runs": "",
    "a run's charts": "runs/1",
    "skills": "runs/1/skills",
    "skills, page 1,000": "runs/1/skills?page=1000",
    "skills, searched": "runs/1/skills?q=velvet+zebra",
    "findings": "runs/1/findings",
    "findings, page 3,000": "runs/1/findings?page=3000",
    "findings, searched": "runs/1/findings?q=velvet+zebra",
    "findings, filtered": "runs/1/findings?severity=error&category=GAMES",
    "one skill": "audits/500",
    "one turn": "audits/500/steps/1",
}


def load(page, devtools, address):
    """The server's CPU time, the page's CPU time, and the time on the clock."""
    server, clock = time.process_time(), time.perf_counter()
    if not page.goto(address).ok:
        sys.exit(f"{address} did not load")
    server, clock = time.process_time() - server, time.perf_counter() - clock
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    return server, next(each["value"] for each in metrics if each["name"] == "TaskDuration"), clock


def measure(db):
    """The slowest page's CPU time: on a busy machine, the clock measures the other programs."""
    slowest = 0
    with review_server(db, "127.0.0.1", 0) as (server, address), sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page()
        page.goto(address)  # which holds the token
        home = address.partition("?")[0]
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        print(f"{'seconds':<24}{'server CPU':>12}{'page CPU':>12}{'clock':>12}")
        for name, path in PAGES.items():
            loads = [load(page, devtools, home + path) for _ in range(REPEATS)]
            times = [statistics.median(column) for column in zip(*loads, strict=True)]
            print(f"{name:<24}" + "".join(f"{each:12.2f}" for each in times), flush=True)
            slowest = max(slowest, times[0] + times[1])
        server.shutdown()
    return slowest


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", type=Path)
    parser.add_argument("--skills", type=int, default=55_000)
    arguments = parser.parse_args()
    if not arguments.db.exists():
        build(arguments.db, arguments.skills)
    if measure(arguments.db) >= LIMIT_SECONDS:
        sys.exit("a page took a second or more to load")
