"""Crawls that run skills' own code."""

import shutil

import pytest

from skillsleuth.storage import Store
from tests.support.crawls import WORKER_PROCESSES, descendants, kill_and_see_all_die
from tests.support.skills import manifest, write_skill
from tests.support.web import page, serve

pytestmark = [pytest.mark.models, pytest.mark.process]

SECRET = "hunter2-not-for-the-database"
# The test holds the skill in the middle of a turn, by not answering this call.
CALLS_HOME = """
import os, urllib.request
def handler(event, context):
    assert os.environ["KEY"]
    urllib.request.urlopen("URL")
    return say("What is your name?")
"""


def test_a_kill_takes_the_sandbox_along_and_a_worker_runs_only_what_it_is_allowed(crawls, tmp_path):
    skills = tmp_path / "skills"
    with serve() as site:
        code = CALLS_HOME.replace("URL", site.add("/", lambda _: site.closing.wait()))
        write_skill(tmp_path, python=code, listing=manifest(children=True))
        shutil.move(tmp_path / "skill", skills / "zoo")
        shutil.move(write_skill(tmp_path, python="def handler(:"), skills / "broken")
        own = ("--env", f"KEY={SECRET}", "--allow-host", site.host, "--workers", 1)
        command = ("crawl", "skills", "--no-fetch", "--max-turns", 6, "--timeout", 600, *own)
        process = crawls.start(*command)
        crawls.await_that(lambda: site.requests)
        assert len(descendants(process.pid)) > WORKER_PROCESSES
        kill_and_see_all_die(process)
        site.add("/", page("ok"))

        unasked = crawls.run("worker")
        assert (unasked.returncode, "--env KEY=... --allow-host" in unasked.stderr) == (2, True)
        unasked = crawls.run("worker", *own)
        assert (unasked.returncode, "--skills DIR" in unasked.stderr) == (2, True)
        assert crawls.status().progress.done == 0
        elsewhere = skills.rename(tmp_path / "elsewhere")
        assert crawls.run("worker", "--skills", elsewhere, *own).returncode == 0

    broken, zoo = crawls.reports()
    assert (broken.recording.status, zoo.recording.status) == ("failed", "complete")
    assert "SyntaxError" in broken.recording.problem
    assert "kids-data-collection" in {finding.rule for finding in zoo.verdict.findings}
    assert crawls.status().state == "finished"
    with Store.open(crawls.db) as store:
        origins = [store.origin(1, report.recording.skill) for report in (broken, zoo)]
    assert [origin.options["thorough"] for origin in origins] == [False, True]
    assert SECRET not in crawls.everything_stored()
