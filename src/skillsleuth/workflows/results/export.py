"""Gathering what an export holds: reports reviewed, filtered and masked, and their citation."""

import secrets
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from skillsleuth.corpora.rules import catalogue
from skillsleuth.listings.store.labels import english_category
from skillsleuth.model.errors import InputError, SkillSleuthError
from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import SkillReport
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.recording import Status
from skillsleuth.model.review import Review, reviewed
from skillsleuth.model.run import Checklist, count_rules
from skillsleuth.model.skill import Skill
from skillsleuth.reports.export import Citation, Export, LazyReports
from skillsleuth.storage.keeper import Keeper
from skillsleuth.workflows.results.source_lines import locator, repository_paths

if TYPE_CHECKING:
    from skillsleuth.storage import Store

EVERYTHING = Filter()
_SUGGESTED = 3


@contextmanager
def stored_export(
    db: "str | Path | Store", chosen: Filter = EVERYTHING, pseudonymise: bool = False
) -> Iterator[Export]:
    """A stored run, read as it is needed. A Store that is passed in is left open."""
    from skillsleuth.storage import Store
    from skillsleuth.storage.rechecking import verdict_digests
    from skillsleuth.storage.run_inputs import run_skills

    with ExitStack() as stack:
        store = db if isinstance(db, Store) else stack.enter_context(Store.open(db, create=False))
        number = store.run(chosen.run).id
        before = verdict_digests(store.database, number)
        run, chosen = store.run(number), replace(chosen, run=number)
        keys = store.audits(chosen)

        def judged() -> Iterator[SkillReport]:
            yield from store.judged(keys)
            now = verdict_digests(store.database, number)
            if any(now.get(key, digest) != digest for key, digest in before.items()):
                raise SkillSleuthError(
                    f"{store.database.name}: another command judged run {number} again while it "
                    "was being read. Try again"
                )

        citation = Citation(
            run.product_version,
            run.versions,
            tuple(sorted(store.tally(chosen, "seed"))),
            len(keys),
            store.rule_counts(chosen),
            chosen.describe(),
            run=run,
            unfinished=run.unfinished,
            incomplete=_incomplete(store.tally(Filter(run.id), "status")),
        )
        reviews = store.reviews()
        export = Export(citation, _selected(LazyReports(judged), chosen, reviews), reviews)
        export = _located(export, lambda skill: store.origin(run.id, skill).folder)
        if pseudonymise:
            skills = run_skills(store.database, run.id)
            export = _pseudonymised(export, chosen, store.pseudonym_key(), skills)
        yield export


@contextmanager
def stored_run(db: str | Path, typed: Filter, pseudonymise: bool) -> Iterator[Export]:
    """As `stored_export`, for a filter that was typed and so may be misspelt."""
    from skillsleuth.storage import Store

    with Store.open(db, create=False) as store:
        whole = Filter(store.run(typed.run).id)
        if typed.rules:
            check_rules(typed, [str(total.key) for total in store.totals(whole, "rule")])
        names = store.tally(whole, "category"), store.tally(whole, "developer")
        with stored_export(store, _spelt_as_stored(typed, *names), pseudonymise) as export:
            yield export


def audit_export(
    reports: Sequence[SkillReport],
    folder: Path,
    options: AuditOptions,
    db: str | Path | Keeper | None,
    chosen: Filter = EVERYTHING,
    pseudonymise: bool = False,
) -> Export:
    """An audit that has just been made. It is shown even if the database has since failed."""
    from skillsleuth.workflows.results.provenance import audit_versions

    reviews, key = {}, secrets.token_bytes()
    if db is not None:
        with suppress(InputError), _opened(db) as store:
            reviews = store.reviews()
            key = store.pseudonym_key() if pseudonymise else key
    skills = [report.recording.skill for report in reports]
    chosen = _spelt_as_stored(chosen, {s.category for s in skills}, {s.developer for s in skills})
    selected = list(_selected(reports, chosen, reviews))
    citation = Citation(
        version("skillsleuth"),
        audit_versions(options),
        (options.seed,),
        len(selected),
        count_rules(Counter(Checklist.of(report.verdict) for report in selected).items()),
        chosen.describe(),
        incomplete=_incomplete(Counter(report.recording.status for report in reports)),
    )
    export = _located(Export(citation, selected, reviews), lambda _: str(folder.resolve()))
    return _pseudonymised(export, chosen, key, skills) if pseudonymise else export


def _located(export: Export, folder_of: Callable[[Skill], str]) -> Export:
    return replace(export, locate=locator(folder_of), path_of=repository_paths(folder_of))


def _opened(db: str | Path | Keeper) -> AbstractContextManager[Keeper]:
    if isinstance(db, Keeper):
        return nullcontext(db)
    from skillsleuth.storage import Store

    return Store.open(db, create=False)


def _incomplete(statuses: Mapping[Status, int]) -> int:
    return sum(count for status, count in statuses.items() if status != Status.COMPLETE)


def check_rules(chosen: Filter, stored: Collection[str] = ()) -> None:
    """A misspelt rule would select nothing, and so pass for a clean report."""
    for rule in sorted({*chosen.rules} - {*catalogue(), *stored}):
        from skillsleuth.detectors.registry import load_registry

        load_registry().find(rule)


def _spelt_as_stored(
    chosen: Filter, categories: Iterable[str | None], developers: Iterable[str]
) -> Filter:
    """The filter with its names as they are stored. One that no skill has is bad input."""
    stored = [category or "" for category in categories]
    wanted = (name if name in stored else english_category(name) for name in chosen.categories)
    return replace(
        chosen,
        categories=_spellings("category", wanted, stored),
        developers=_spellings("developer", chosen.developers, list(developers)),
    )


def _spellings(kind: str, wanted: Iterable[str], known: Sequence[str]) -> list[str]:
    spellings = []
    for name in wanted:
        if not (alike := [other for other in known if other.casefold() == name.casefold()]):
            from rapidfuzz import process, utils

            named = sorted(filter(None, known))
            found = process.extract(name, named, processor=utils.default_process, limit=_SUGGESTED)
            hint = f"; the nearest: {', '.join(other for other, _, _ in found)}" if found else ""
            raise InputError(f'no skill in this run has the {kind} "{name}"{hint}')
        spellings += alike
    return spellings


def _selected(
    judged: Iterable[SkillReport], chosen: Filter, reviews: Mapping[str, Review]
) -> LazyReports:
    return LazyReports(lambda: filter(None, (chosen.apply(reviewed(r, reviews)) for r in judged)))


def _pseudonymised(export: Export, chosen: Filter, key: bytes, skills: Iterable[Skill]) -> Export:
    """`skills` are the whole run's, whatever the filter. Without `locate`: paths hold names."""
    from skillsleuth.reports.pseudonyms import Pseudonyms

    pseudonyms = Pseudonyms(key, skills)
    # A note can be masked only once its skill is known, so each is added as that skill is read.
    reviews: dict[str, Review] = {}

    def read() -> Iterator[SkillReport]:
        for report in export.reports:
            mask = pseudonyms.mask(report.recording.skill)
            for finding in report.verdict.all_findings:
                if review := export.reviews.get(finding.fingerprint):
                    alias = pseudonyms.fingerprint(finding.fingerprint)
                    reviews[alias] = mask.masked(review)
            yield mask.report(report)

    developers = [pseudonyms.developer(name) for name in chosen.developers]
    described = replace(chosen, developers=developers, text=chosen.needle and "(hidden)").describe()
    citation = replace(export.citation, filter=described, pseudonymised=True)
    return Export(pseudonyms.mask().masked(citation), LazyReports(read), reviews)
