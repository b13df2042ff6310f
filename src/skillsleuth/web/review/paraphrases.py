"""The pages on which questions are entered, their paraphrases edited, and the answers shown."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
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
from skillsleuth.model.errors import InputError
from skillsleuth.model.finding import SkillReport
from skillsleuth.model.phrasebook import SeedSet
from skillsleuth.reports import answers
from skillsleuth.reports.formats import Format
from skillsleuth.storage.evaluations import StoredEvaluation, evaluations_of
from skillsleuth.storage.paraphrase_edits import Editor
from skillsleuth.web.review.jobs import QUICK_SECONDS, Job, Jobs
from skillsleuth.web.review.paging import offset, pager
from skillsleuth.workflows.phrase_desk import Desk

SEEDS_A_PAGE = 20
_KEY = "int(max=2147483647)"
_WRITERS = {Format.JSON: answers.write_answers_json, Format.CSV: answers.write_answers_csv}

pages = Blueprint("paraphrases", __name__, url_prefix="/paraphrases")


@pages.context_processor
def _for_templates() -> dict[str, Any]:
    return {"limits": limits, "words": answers}


@pages.get("")
def sets() -> str:
    desk = _desk()
    return render_template("sets.html", sets=desk.book.sets(), bots=desk.bots_without_questions())


@pages.post("")
def begin() -> Response:
    """The form only chooses among the bots that the database already knows."""
    known = {f"{bot.locale} {bot.skill_id}": bot for bot in _desk().bots_without_questions()}
    if (owner := known.get(request.form.get("bot", ""))) is None:
        abort(400, "That bot already has its questions, or no stored run has talked to it.")
    return redirect(url_for(".edit", key=_desk().book.open_set(owner)), 303)


@pages.get(f"/<{_KEY}:key>")
def edit(key: int, problems: list[str] | None = None) -> str:
    job, running = _job(key)
    chosen = _set(key)
    try:
        route, no_route = _desk().describe(chosen), ""
    except InputError as error:
        route, no_route = "", str(error)
    return render_template(
        "set.html",
        job=job,
        running=running,
        chosen=chosen,
        entries=_desk().book.entries(key, offset(SEEDS_A_PAGE), SEEDS_A_PAGE),
        pager=pager(chosen.seeds, SEEDS_A_PAGE),
        opened=request.values.get("seed", type=int),
        route=route,
        no_route=no_route,
        problems=problems or [],
        has_results=bool(_evaluations(chosen)),
    )


@pages.post(f"/<{_KEY}:key>")
def change(key: int) -> Response | tuple[str, int]:
    chosen, desk, problems = _set(key), _desk(), list[str]()
    action, seed = request.form.get("do", ""), _number(request.form.get("seed", "0"))
    _jobs().forget(key)
    with _noting(problems):
        match action:
            case "add":
                desk.add_questions(chosen, request.form.get("questions", ""))
            case "generate":
                _jobs().start(key, action, partial(desk.generate, chosen))
            case "evaluate":
                _jobs().start(key, action, partial(desk.evaluate, chosen))
                return redirect(url_for(".results", key=key), 303)
            case "clear":
                Editor(desk.store.database, key).clear()
            case "remove":
                Editor(desk.store.database, key).remove(seed)
            case _:
                _change_seed(Editor(desk.store.database, key), seed, action, problems)
    if problems:
        return edit(key, problems), 400
    page = None if action == "clear" else request.args.get("page", type=int)
    row = action.partition(" ")[2]
    anchor = f"wording-{row}" if row else f"seed-{seed}" if action == "save" else None
    return redirect(url_for(".edit", key=key, page=page, seed=seed or None, _anchor=anchor), 303)


@pages.post(f"/<{_KEY}:key>/stop")
def stop(key: int) -> Response:
    job = _jobs().latest(key)
    if job:
        _jobs().stop(QUICK_SECONDS)
    return redirect(
        url_for(".results" if job and job.kind == "evaluate" else ".edit", key=key), 303
    )


@pages.get(f"/<{_KEY}:key>/results")
def results(key: int) -> str:
    job, running = _job(key)
    chosen = _set(key)
    history = _evaluations(chosen)
    shown = None if running else _shown(history)
    return render_template(
        "results.html" if chosen.owner.kind == "questions" else "sample_results.html",
        job=job,
        running=running,
        chosen=chosen,
        history=history,
        shown=shown,
        report=shown and _report(shown),
        has_results=True,
    )


@pages.get(f"/<{_KEY}:key>/results.<any(json,csv):ending>")
def download(key: int, ending: str) -> Response:
    if (asked := _set(key)).owner.kind != "questions":
        abort(404, "Only a bot's answers are downloaded here.")
    shown = _shown(_evaluations(asked)) or abort(404, "Nothing has been evaluated yet.")
    file, chosen = io.BytesIO(), Format(ending)
    _WRITERS[chosen](_report(shown), file)
    file.seek(0)
    name = f"skillsleuth-answers-{shown.run}{chosen.suffix}"
    return send_file(file, chosen.media_type, as_attachment=True, download_name=name)


def _change_seed(editor: Editor, seed: int, action: str, problems: list[str]) -> None:
    """Whichever button was pressed, all that was typed beside it is saved.

    A field counts only if it differs from what the page first showed, so that an old page undoes
    nothing.
    """
    verb, _, row = action.partition(" ")
    if verb not in ("save", "reject", "restore"):
        abort(400, "The form asks for something that this page cannot do.")
    for name, text in request.form.items():
        if text == request.form.get(f"was-{name}", ""):
            continue
        with _noting(problems):
            if name == "expected":
                editor.expect(seed, text)
            elif name == "new":
                editor.add(seed, text)
            elif name.startswith("text-") and action != f"reject {name.removeprefix('text-')}":
                editor.edit(_number(name.removeprefix("text-")), text)
    if verb != "save":
        editor.reject(_number(row), verb == "reject")


@contextmanager
def _noting(problems: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        problems.append(str(error))


def _number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        abort(400, "The form names no question or paraphrase.")
    return int(text)


def _desk() -> Desk:
    desk: Desk = current_app.extensions["desk"]
    return desk


def _jobs() -> Jobs:
    jobs: Jobs = current_app.extensions["jobs"]
    return jobs


def _job(key: int) -> tuple[Job | None, bool]:
    """And whether it runs. Ask before reading the database, or its last work could be missed."""
    job = _jobs().latest(key)
    return job, bool(job and job.is_running)


def _set(key: int) -> SeedSet:
    return _desk().book.seed_set(key) or abort(404, "This database has no such set of questions.")


def _evaluations(chosen: SeedSet) -> list[StoredEvaluation]:
    return evaluations_of(_desk().store.database, chosen.owner)


def _shown(history: list[StoredEvaluation]) -> StoredEvaluation | None:
    if (run := request.args.get("run", type=int)) is None:
        return next(iter(history), None)
    found = next((each for each in history if each.run == run), None)
    return found or abort(404, "That run did not evaluate these questions.")


def _report(stored: StoredEvaluation) -> SkillReport:
    return _desk().store.report(stored.audit) or abort(404, "That run is no longer stored.")
