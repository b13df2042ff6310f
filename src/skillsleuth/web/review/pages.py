"""The review app's addresses."""

from enum import StrEnum
from typing import Any, TypeVar, get_args

from flask import Blueprint, abort, current_app, render_template, request, send_file, url_for
from werkzeug import Response

from skillsleuth.model import limits
from skillsleuth.model.filter import Filter, Listing
from skillsleuth.model.finding import Severity
from skillsleuth.model.recording import Status
from skillsleuth.model.review import stamp
from skillsleuth.model.run import Run
from skillsleuth.reports.formats import Format
from skillsleuth.storage import Store, browsing, reviews
from skillsleuth.web.review import drafts
from skillsleuth.web.review.paging import offset, pager
from skillsleuth.workflows.results.review import Audit, export_file, find_audit, list_runs, overview

PAGE_SIZE = 50
_FILTERS = ("q", "rule", "severity", "category", "developer", "status")

Choice = TypeVar("Choice", bound=StrEnum)

pages = Blueprint("review", __name__)


@pages.context_processor
def _for_templates() -> dict[str, Any]:
    filters = {name: value for name in _FILTERS if (value := request.args.get(name))}
    return {
        "filters": filters,
        "formats": [each for each in Format if each is not Format.TEXT],
        "stamp": stamp,
        "max_note": limits.MAX_NOTE_CHARACTERS,
    }


@pages.get("/")
def runs() -> str:
    page = list_runs(_store(), offset(PAGE_SIZE), PAGE_SIZE)
    live = not page.total or any(row.run.finished_at is None for row in page.items)
    return render_template("runs.html", page=page, pager=pager(page.total, PAGE_SIZE), live=live)


@pages.get("/runs/<int:number>")
def run(number: int) -> str:
    chosen = _run(number)

    def bar_url(axis: str, key: Any) -> str | None:
        narrowed: dict[str, Any] = {axis: key}
        return url_for(".findings", number=number, **narrowed) if key and axis in _FILTERS else None

    return render_template(
        "run.html",
        run=chosen,
        overview=overview(_store(), chosen),
        bar_url=bar_url,
        live=chosen.finished_at is None,
    )


@pages.get("/runs/<int:number>/skills")
def skills(number: int) -> str:
    choices, chosen = _choices(number), _filter(number, "skills")
    page = _store().skills(chosen, offset(PAGE_SIZE), PAGE_SIZE)
    return render_template(
        "skills.html",
        page=page,
        pager=pager(page.total, PAGE_SIZE),
        skills=browsing.count_skills(_store().database, chosen),
        **choices,
    )


@pages.get("/runs/<int:number>/findings")
def findings(number: int) -> str:
    choices, chosen = _choices(number), _filter(number, "findings")
    suppressed = chosen.listing == "suppressed"
    page = _store().findings(chosen, offset(PAGE_SIZE), PAGE_SIZE, suppressed=suppressed)
    keys = {row.skill.audit for row in page.items}
    return render_template(
        "findings.html",
        page=page,
        pager=pager(page.total, PAGE_SIZE),
        suppressed=suppressed,
        locales=browsing.locales_of(_store().database, keys),
        also_found_in=browsing.also_found_in(_store().database, keys),
        **choices,
    )


@pages.get("/runs/<int:number>/export")
def export(number: int) -> Response:
    _run(number)
    try:
        chosen = Format(request.args.get("format", ""))
    except ValueError:
        abort(400, f"The format must be one of: {', '.join(Format)}.")
    rows = _filter(number, request.args.get("list"))
    file = export_file(_store(), rows, chosen, bool(request.args.get("pseudonymise")))
    name = f"skillsleuth-run-{number}{chosen.suffix}"
    return send_file(file, chosen.media_type, as_attachment=True, download_name=name)


@pages.get("/audits/<int:key>")
def audit(key: int) -> str:
    return _audit_page(key, "audit.html", _audit(key), stale={})


@pages.get("/audits/<int:key>/steps")
@pages.get("/audits/<int:key>/steps/<int:step>")
def walk(key: int, step: int | None = None) -> str:
    found = _audit(key)
    if step is not None and step >= len(found.report.recording.steps):
        abort(404, "This audit has no such turn.")
    return _audit_page(key, "walk.html", found, step=step)


@pages.post("/audits/<int:key>/reviews/<fingerprint>")
def review(key: int, fingerprint: str) -> Response | tuple[str, int]:
    if fingerprint not in _audit(key).fingerprints:
        abort(404, "This audit has no such finding.")
    decision, note = request.form.get("decision", ""), request.form.get("note", "")
    if len(note) > limits.MAX_NOTE_CHARACTERS:
        abort(400, f"A note can have at most {limits.MAX_NOTE_CHARACTERS:,} characters.")
    database, seen = _store().database, request.form.get("seen")
    try:
        match decision:
            case "confirmed" | "dismissed":
                reviews.decide(database, fingerprint, decision, note, seen)
            case "undo":
                reviews.undo(database, fingerprint, seen)
            case _:
                abort(400, "Confirm, dismiss or undo.")
    except reviews.StaleReviewError:
        stale, address = {fingerprint: note}, url_for(".audit", key=key)
        return _audit_page(key, "audit.html", _audit(key), stale=stale, received=address), 409
    return drafts.saved(".audit", key=key, _anchor=fingerprint)


def _audit_page(key: int, template: str, found: Audit, **more: Any) -> str:
    def step_url(step: int | None) -> str:
        return url_for(".walk", key=key, step=step)

    shown = {"number": found.run, "report": found.report, "reviews": found.reviews}
    return render_template(template, key=key, audit=found, step_url=step_url, **shown, **more)


def _filter(number: int, listing: str | None) -> Filter:
    """The same for a list and its download."""
    if request.args.get("suppressed") and listing != "skills":
        listing = "suppressed"
    return Filter(
        number,
        _given("rule"),
        _given_of("severity", Severity),
        _given("category"),
        _given("developer"),
        request.args.get("q", ""),
        _given_of("status", Status),
        next((known for known in get_args(Listing) if known == listing), None),
    )


def _given(name: str) -> list[str]:
    return [value] if (value := request.args.get(name)) else []


def _given_of(name: str, kind: type[Choice]) -> list[Choice]:
    try:
        return [kind(value) for value in _given(name)]
    except ValueError:
        abort(400, f"The {name} must be one of: {', '.join(kind)}.")


def _choices(number: int) -> dict[str, Any]:
    """The run, and what its lists can be filtered by."""
    chosen, whole = _run(number), Filter(number)
    return {
        "run": chosen,
        "statuses": browsing.run_statuses(_store().database, [number])[number],
        "rules": list(_store().rule_counts(whole)),
        "categories": sorted(filter(None, _store().tally(whole, "category"))),
    }


def _store() -> Store:
    store: Store = current_app.extensions["store"]
    return store


def _run(number: int) -> Run:
    found = next((each for each in _store().runs() if each.id == number), None)
    return found or abort(404, "This database has no such run.")


def _audit(key: int) -> Audit:
    return find_audit(_store(), key) or abort(404, "This database has no such audit.")
