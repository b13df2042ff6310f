"""The pages on which questions are entered, their paraphrases edited, and the answers shown."""

import io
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
from skillsleuth.model.paraphrase_sets import SeedSet
from skillsleuth.reports import chatbot
from skillsleuth.reports.formats import Format
from skillsleuth.storage.evaluations import StoredEvaluation, evaluations_of
from skillsleuth.web.review import drafts
from skillsleuth.web.review.jobs import QUICK_SECONDS, BackgroundJob, JobRunner
from skillsleuth.web.review.paging import offset, pager
from skillsleuth.web.review.set_form import FormError, SetForm
from skillsleuth.workflows.chatbot.editor import ParaphraseEditor

SEEDS_A_PAGE = 20
_KEY = "int(max=2147483647)"
_VERBS = ("save", "add", "reject", "restore", "remove", "clear", "generate", "evaluate")

pages = Blueprint("paraphrases", __name__, url_prefix="/paraphrases")


@pages.context_processor
def _for_templates() -> dict[str, Any]:
    return {"limits": limits, "chatbot": chatbot}


@pages.get("")
def sets() -> str:
    editor = _editor()
    return render_template(
        "sets.html", sets=editor.paraphrase_sets.sets(), bots=editor.bots_without_questions()
    )


@pages.post("")
def begin() -> Response:
    """The form only chooses among the bots that the database already knows."""
    known = {f"{bot.locale} {bot.skill_id}": bot for bot in _editor().bots_without_questions()}
    if (owner := known.get(request.form.get("bot", ""))) is None:
        abort(400, "That bot already has its questions, or no stored run has talked to it.")
    return redirect(url_for(".edit", key=_editor().paraphrase_sets.open_set(owner)), 303)


@pages.get(f"/<{_KEY}:key>")
def edit(key: int) -> str:
    return _set_page(key, request.args.getlist("seed", type=int), [])


def _set_page(key: int, opened: list[int], errors: list[FormError], **more: str) -> str:
    job, running = _job(key)
    chosen = _set(key)
    try:
        target, why_no_target = _editor().describe(chosen), ""
    except InputError as error:
        target, why_no_target = "", str(error)
    return render_template(
        "set.html",
        job=job,
        running=running,
        chosen=chosen,
        entries=_editor().paraphrase_sets.entries(key, offset(SEEDS_A_PAGE), SEEDS_A_PAGE),
        pager=pager(chosen.seeds, SEEDS_A_PAGE),
        opened=opened,
        target=target,
        why_no_target=why_no_target,
        errors=errors,
        refused={error.field: error for error in errors},
        has_results=bool(_evaluations(chosen)),
        page_size=SEEDS_A_PAGE,
        **more,
    )


@pages.post(f"/<{_KEY}:key>")
def change(key: int) -> Response | tuple[str, int]:
    """A button's value is a verb, and the key of the seed or paraphrase that it stands beside."""
    chosen = _set(key)
    verb, _, beside = request.form.get("do", "").partition(" ")
    if verb not in _VERBS:
        abort(400, "The form asks for something that this page cannot do.")
    item, form = _number(beside or "0"), SetForm(_editor(), chosen, request.form)
    _jobs().forget(key)
    if verb == "clear":
        form.edits.clear()
    else:
        form.save_edits(rejected=item if verb == "reject" else 0)
    form.save_questions()
    with form.catching():
        _carry_out(form, chosen, verb, item)
    page = None if verb == "clear" else request.args.get("page", type=int)
    opened = list(dict.fromkeys(form.touched))[:SEEDS_A_PAGE]
    if form.errors:
        address = url_for(".edit", key=key, page=page)
        return _set_page(key, opened, form.errors, received=address), 400
    if verb == "evaluate":
        return drafts.saved(".results", key=key)
    anchor = None
    if verb in ("reject", "restore"):
        anchor = f"wording-{item}"
    elif verb == "save" and opened:
        anchor = f"seed-{opened[0]}"
    return drafts.saved(".edit", key=key, page=page, seed=opened, _anchor=anchor)


@pages.post(f"/<{_KEY}:key>/stop")
def stop(key: int) -> Response:
    job = _jobs().latest(key)
    if job:
        _jobs().stop(QUICK_SECONDS)
    page = ".results" if job and job.kind == "evaluate" else ".edit"
    return redirect(url_for(page, key=key), 303)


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
    chatbot.ANSWER_WRITERS[chosen](_report(shown), file)
    file.seek(0)
    name = f"skillsleuth-answers-{shown.run}{chosen.suffix}"
    return send_file(file, chosen.media_type, as_attachment=True, download_name=name)


def _carry_out(form: SetForm, chosen: SeedSet, verb: str, item: int) -> None:
    editor = _editor()
    match verb:
        case "reject" | "restore":
            form.touched.insert(0, form.edits.reject(item, verb == "reject"))
        case "remove":
            form.edits.remove(item)
        case "save" if item:
            form.touched.insert(0, item)
        case "generate" | "evaluate" if form.errors:
            raise InputError(f"Nothing was {verb}d. Mend what is marked, and try again.")
        case "generate":
            _jobs().start(chosen.key, verb, partial(editor.generate, chosen))
        case "evaluate":
            _jobs().start(chosen.key, verb, partial(editor.evaluate, chosen))


def _number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        abort(400, "The form names no question or paraphrase.")
    return int(text)


def _editor() -> ParaphraseEditor:
    editor: ParaphraseEditor = current_app.extensions["editor"]
    return editor


def _jobs() -> JobRunner:
    jobs: JobRunner = current_app.extensions["jobs"]
    return jobs


def _job(key: int) -> tuple[BackgroundJob | None, bool]:
    """And whether it runs. Ask before reading the database, or its last work could be missed."""
    job = _jobs().latest(key)
    return job, bool(job and job.is_running)


def _set(key: int) -> SeedSet:
    found = _editor().paraphrase_sets.seed_set(key)
    return found or abort(404, "This database has no such set of questions.")


def _evaluations(chosen: SeedSet) -> list[StoredEvaluation]:
    return evaluations_of(_editor().store.database, chosen.owner)


def _shown(history: list[StoredEvaluation]) -> StoredEvaluation | None:
    if (run := request.args.get("run", type=int)) is None:
        return next(iter(history), None)
    found = next((each for each in history if each.run == run), None)
    return found or abort(404, "That run did not evaluate these questions.")


def _report(stored: StoredEvaluation) -> SkillReport:
    return _editor().store.report(stored.audit) or abort(404, "That run is no longer stored.")
