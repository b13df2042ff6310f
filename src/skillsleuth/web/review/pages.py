"""The review app's addresses."""

from typing import Any

from flask import (
    Blueprint,
    abort,
    current_app,
    redirect,
    render_template,
    request,
    send_file,
    url_for,
)
from werkzeug import Response

from skillsleuth.model import limits
from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import Severity
from skillsleuth.model.review import ReviewState
from skillsleuth.model.run import Run
from skillsleuth.reports.formats import Format
from skillsleuth.storage import Store
from skillsleuth.web.review.paging import offset, pager
from skillsleuth.workflows.serve import Audit, export_file, find_audit, list_runs, overview

PAGE_SIZE = 50
_FILTERS = ("q", "rule", "severity", "category", "developer")
_DECISIONS: dict[str, ReviewState | None] = {
    "confirmed": "confirmed",
    "dismissed": "dismissed",
    "undo": None,
}

pages = Blueprint("review", __name__)


@pages.context_processor
def _for_templates() -> dict[str, Any]:
    filters = {name: value for name in _FILTERS if (value := request.args.get(name))}
    return {
        "filters": filters,
        "formats": [each for each in Format if each is not Format.TEXT],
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
        overview=overview(_store(), number),
        bar_url=bar_url,
        live=chosen.finished_at is None,
    )


@pages.get("/runs/<int:number>/skills")
def skills(number: int) -> str:
    choices = _choices(number)
    page = _store().skills(_filter(number), offset(PAGE_SIZE), PAGE_SIZE)
    return render_template("skills.html", page=page, pager=pager(page.total, PAGE_SIZE), **choices)


@pages.get("/runs/<int:number>/findings")
def findings(number: int) -> str:
    choices, suppressed = _choices(number), bool(request.args.get("suppressed"))
    page = _store().findings(_filter(number), offset(PAGE_SIZE), PAGE_SIZE, suppressed=suppressed)
    return render_template(
        "findings.html",
        page=page,
        pager=pager(page.total, PAGE_SIZE),
        suppressed=suppressed,
        **choices,
    )


@pages.get("/runs/<int:number>/export")
def export(number: int) -> Response:
    _run(number)
    try:
        chosen = Format(request.args.get("format", ""))
    except ValueError:
        abort(400, f"The format must be one of: {', '.join(Format)}.")
    file = export_file(_store(), _filter(number), chosen, bool(request.args.get("pseudonymise")))
    name = f"skillsleuth-run-{number}{chosen.suffix}"
    return send_file(file, chosen.media_type, as_attachment=True, download_name=name)


@pages.get("/audits/<int:key>")
def audit(key: int) -> str:
    return _about(key, "audit.html", _audit(key))


@pages.get("/audits/<int:key>/steps")
@pages.get("/audits/<int:key>/steps/<int:step>")
def walk(key: int, step: int | None = None) -> str:
    found = _audit(key)
    if step is not None and step >= len(found.report.recording.steps):
        abort(404, "This audit has no such turn.")
    return _about(key, "walk.html", found, step=step)


@pages.post("/audits/<int:key>/reviews/<fingerprint>")
def review(key: int, fingerprint: str) -> Response:
    if fingerprint not in _audit(key).fingerprints:
        abort(404, "This audit has no such finding.")
    decision, note = request.form.get("decision", ""), request.form.get("note", "")
    if decision not in _DECISIONS or len(note) > limits.MAX_NOTE_CHARACTERS:
        abort(
            400,
            "Confirm, dismiss or undo, with a note of at most "
            f"{limits.MAX_NOTE_CHARACTERS:,} characters.",
        )
    _store().review(fingerprint, _DECISIONS[decision], note)
    return redirect(url_for(".audit", key=key, _anchor=fingerprint), 303)


def _about(key: int, template: str, found: Audit, **more: Any) -> str:
    return render_template(
        template,
        key=key,
        number=found.run,
        report=found.report,
        reviews=found.reviews,
        step_url=lambda step: url_for(".walk", key=key, step=step),
        **more,
    )


def _filter(number: int) -> Filter:
    def given(name: str) -> list[str]:
        return [value] if (value := request.args.get(name)) else []

    try:
        severities = [Severity(name) for name in given("severity")]
    except ValueError:
        abort(400, f"The severity must be one of: {', '.join(Severity)}.")
    text = request.args.get("q", "")
    return Filter(number, given("rule"), severities, given("category"), given("developer"), text)


def _choices(number: int) -> dict[str, Any]:
    """The run, and what its lists can be filtered by."""
    chosen, whole = _run(number), Filter(number)
    categories = sorted(filter(None, _store().tally(whole, "category")))
    return {"run": chosen, "rules": list(_store().rule_counts(whole)), "categories": categories}


def _store() -> Store:
    store: Store = current_app.extensions["store"]
    return store


def _run(number: int) -> Run:
    found = next((each for each in _store().runs() if each.id == number), None)
    return found or abort(404, "This database has no such run.")


def _audit(key: int) -> Audit:
    return find_audit(_store(), key) or abort(404, "This database has no such audit.")
