"""One skill costs that skill only."""

import sys

from tests.support.crawls import STATIC, listing
from tests.support.web import in_turn, page, serve

POLICY = "Wir erheben Ihre E-Mail-Adresse, um Ihnen zu schreiben. Datenschutz ist uns wichtig."


def test_a_skill_that_crashes_hangs_or_hoards_is_tried_thrice_and_stored_as_failed(crawls):
    traps = {"s3": "crash", "s7": "wait", "s11": "crash once"}
    causes = {"s3": "died of signal 11", "s7": "no sign of life"}
    if sys.platform == "linux":  # elsewhere a process's memory is not watched
        traps["s9"], causes["s9"] = "hoard", "more than 450 MB"
    for skill_id, kind in traps.items():
        crawls.lay(skill_id, kind)
    rows = [listing(number) for number in range(15)]
    command = ("crawl", crawls.catalogue(rows), *STATIC, "--workers", 2, "--fail-on", "never")
    result = crawls.run(*command, "--stuck-after", 6, "--max-memory", 450)
    assert (result.returncode, "Trying again in 8 s" in result.stderr) == (3, True)
    recordings = {report.recording.skill.id: report.recording for report in crawls.reports()}
    assert len(recordings) == len(rows)
    assert {key for key, r in recordings.items() if r.status == "failed"} == set(causes)
    for skill_id, cause in causes.items():
        assert cause in recordings[skill_id].problem
        assert crawls.times_judged()[skill_id] == 3
        crawls.lift(skill_id)
    assert "died of signal 11" in result.stdout
    assert crawls.run(*command, "--retry-failed").returncode == 0
    assert {report.recording.status for report in crawls.reports()} == {"complete"}
    assert crawls.times_judged()["s0"] == 1


def test_a_policy_is_fetched_once_and_a_passing_fault_is_not_kept(crawls):
    with serve() as site:
        urls = [
            site.add("/steady", page(POLICY)),
            site.add("/shaky", in_turn(page(status=500), page(POLICY))),
            site.add("/down", page(status=500)),
            site.add("/private", page(status=403)),
        ]
        rows = [listing(number, privacy_policy=urls[number % 4]) for number in range(40)]
        options = ("--static", "--workers", 2, "--allow-host", site.host)
        crawls.run("crawl", crawls.catalogue(rows), *options)
    paths = [request.path for request in site.requests]
    assert [paths.count(path) for path in ("/steady", "/shaky", "/private")] == [1, 2, 1]
    assert 2 <= paths.count("/down") < 10
    policies = [report.recording.skill.privacy_policy for report in crawls.reports()]
    assert len(policies) == len(rows)
    assert {policy.url for policy in policies if policy.text == POLICY} == set(urls[:2])
    assert {policy.url for policy in policies if policy.text != POLICY} == set(urls[2:])
