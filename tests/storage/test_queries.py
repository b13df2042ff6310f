import random
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillsleuth.model.errors import InputError
from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import NotChecked, Severity, Suppressed, Verdict
from skillsleuth.model.recording import Status
from skillsleuth.model.review import stamp
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Checklist, RuleCount, count_rules
from skillsleuth.storage import Store
from skillsleuth.storage.reviews import StaleReviewError, decide, earlier_reviews, undo
from tests.support.exports import with_skill
from tests.support.rechecks import judge_all
from tests.support.results import finding, hostile_reports, report

RULES = ["help-broken", "skill-error", "toxic-content"]
CATEGORIES, DEVELOPERS = ["GAMES", "NEWS", ""], ["Ünal", "100% Ltd", ""]


def generated(number):
    rng = random.Random(number)
    found = [
        finding(
            rng.choice(list(Severity)),
            rule=rule,
            fingerprint=f"{number}-{rule}",
            message=rng.choice(["A_B", "Straße", "plain"]),
            reproduce=("yes",) * rng.randrange(3),
        )
        for rule in rng.sample(RULES, rng.randrange(4))
    ]
    gap, *checked = rng.sample(RULES, 3)
    hidden = tuple(Suppressed(one, "known") for one in found[2:])
    verdict = Verdict(tuple(found[:2]), (NotChecked(gap, "why"),), hidden, tuple(checked))
    return with_skill(
        report(skill_id=f"skill-{number}", verdict=verdict, status=rng.choice(list(Status))),
        category=rng.choice(CATEGORIES) or None,
        developer=rng.choice(DEVELOPERS),
    )


@pytest.fixture(scope="module")
def crawl(new_database):
    with Store.open(new_database()) as store:
        for _ in range(2):
            run = store.start_run("crawl")
            for number in range(16):
                store.save(run, generated(number), RuleSettings())
        for row in store.findings(Filter()).items[::4]:
            store.review(row.finding.fingerprint, "dismissed")
        yield store, [store.report(key) for key in store.audits(Filter())]


def some(values):
    return st.lists(st.sampled_from(values), max_size=2)


texts = st.sampled_from(["", "üNAL", "%", "_", "STRASSE", "skill-1", "stars", "\0", "'"])
filters = st.builds(
    Filter, st.none(), *map(some, (RULES, Severity, CATEGORIES, DEVELOPERS)), texts, some(Status)
)


@settings(max_examples=30)
@given(filters)
def test_sql_and_python_select_the_same(crawl, chosen):
    store, every = crawl
    kept = list(filter(None, map(chosen.apply, every)))
    shown = [(r.recording.skill, f) for r in kept for f in r.verdict.findings]
    assert len(store.audits(chosen)) == len(kept)
    assert {row.finding for row in store.findings(chosen).items} == {f for _, f in shown}
    assert {
        Suppressed(r.finding, r.suppressed) for r in store.findings(chosen, suppressed=True).items
    } == {hidden for r in kept for hidden in r.verdict.suppressed}
    counts = {row.id: row.counts.total for row in store.skills(chosen).items}
    assert +Counter(counts) == Counter(skill.id for skill, _ in shown)
    keys = {
        "rule": [f.rule for _, f in shown],
        "depth": [len(f.reproduce) for _, f in shown],
        "category": [skill.category or "" for skill, _ in shown],
        "developer": [skill.developer for skill, _ in shown],
    }
    for by, expected in keys.items():
        assert {t.key: t.counts.total for t in store.totals(chosen, by)} == Counter(expected)
    assert store.rule_counts(chosen) == count_rules((Checklist.of(r.verdict), 1) for r in kept)


@settings(max_examples=30)
@given(filters, st.sampled_from(["skills", "findings", "suppressed"]))
def test_a_lists_export_holds_its_rows_and_no_others(crawl, chosen, listing):
    store, every = crawl
    chosen = replace(chosen, listing=listing)
    kept = list(filter(None, map(chosen.apply, every)))
    assert [chosen.apply(store.report(key)) for key in store.audits(chosen)] == kept
    if listing == "skills":
        rows = store.skills(chosen).items
        assert sorted(row.id for row in rows) == [r.recording.skill.id for r in kept]
        return
    rows = store.findings(chosen, suppressed=listing == "suppressed").items
    held = [[*r.verdict.findings, *(h.finding for h in r.verdict.suppressed)] for r in kept]
    assert Counter(row.finding for row in rows) == Counter(f for found in held for f in found)
    assert all(held)


def test_undo_goes_back_through_every_decision(new_database):
    rng, key, history = random.Random(4), "0a1b2c3d", [None]
    with Store.open(new_database()) as store:
        store.save(store.start_run("audit"), report(finding()), RuleSettings())
        for step in range(40):
            if step > 12 and rng.random() < 0.7 and history[-1]:
                undo(store.database, key, stamp(history.pop()))
            else:
                state = rng.choice(["confirmed", "dismissed"])
                decide(store.database, key, state, f"note {step}", stamp(history[-1]))
                history.append(store.reviews()[key])
                with pytest.raises(StaleReviewError):
                    decide(store.database, key, state, "late", stamp(history[-2]))
            *_, earlier, current = None, *history
            assert store.reviews() == ({key: current} if current else {})
            assert earlier_reviews(store.database, [key]).get(key) == earlier
            is_dismissed = bool(current and current.state == "dismissed")
            assert store.findings(Filter(), suppressed=True).total == is_dismissed


def test_any_text_survives_and_can_be_listed(new_database):
    with Store.open(new_database()) as store:

        @settings(max_examples=10)
        @given(hostile_reports())
        def check(saved):
            run = store.start_run("crawl")
            store.save(run, saved, RuleSettings())
            assert repr(list(store.reports(run))) == repr([saved])
            assert store.skills(Filter(run)).total == 1

        check()


def test_pages_join_up_worst_first(crawl):
    store, _ = crawl
    for query in (store.skills, store.findings):
        whole = query(Filter())
        pages = [query(Filter(), offset, 5) for offset in (*range(0, 30, 5), 10**30)]
        assert [item for page in pages for item in page.items] == list(whole.items)
        assert {page.total for page in pages} == {len(whole.items)}
    ranks = [row.finding.severity.rank for row in store.findings(Filter()).items]
    assert ranks == sorted(ranks, reverse=True)


def test_a_review_holds_in_later_runs_until_it_is_taken_back(new_database):
    with Store.open(new_database()) as store:
        store.save(store.start_run("audit"), report(finding()), RuleSettings())
        store.review("0a1b2c3d", "confirmed")
        store.review("0a1b2c3d", "dismissed", " a joke\0 ")
        store.save(store.start_run("audit"), report(finding()), RuleSettings())
        (key,) = store.audits(Filter())
        assert store.report(key).verdict.suppressed == (Suppressed(finding(), "a joke\ufffd"),)
        store.review("0a1b2c3d", None)
        assert store.report(key) == report(finding())
        with pytest.raises(InputError, match="no stored finding"):
            store.review("ffff", "dismissed")


def test_a_run_is_unfinished_until_it_says_so_and_a_recheck_changes_its_counts(new_database):
    with Store.open(new_database()) as store:
        run, saved = store.start_run("crawl"), report(verdict=Verdict(checked=("a",)))
        assert store.runs()[0].finished_at is None
        store.save(run, saved, RuleSettings())
        store.finish_run(run)
        assert store.runs()[0].finished_at >= store.runs()[0].started_at
        verdict = replace(Verdict(), not_checked=(NotChecked("a", "one"), NotChecked("a", "two")))
        judge_all(store, run, verdict)
        assert store.rule_counts(Filter()) == {"a": RuleCount(0, 1)}
