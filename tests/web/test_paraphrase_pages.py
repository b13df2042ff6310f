import json
import threading

import lxml.html
import pytest

from skillsleuth.model.events import Counting
from skillsleuth.model.paraphrase_sets import Owner
from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Origin
from skillsleuth.storage import Store
from skillsleuth.storage.paraphrases import ParaphraseSets
from skillsleuth.web.review.app import create_app
from tests.support.results import report

SET = "/paraphrases/1"
GENERATED = [(Seed("tides at {port}", "Tide"), [Paraphrase("the tide in {port}", "forms")])]
SKILL = Owner("samples", "tides", "en-US", "Tides")


@pytest.fixture
def store(tmp_path):
    with Store.open(tmp_path / "a.db") as store:
        yield store


@pytest.fixture
def client(store):
    return create_app(store).test_client()


def post(client, address=SET, headers=None, **fields):
    form = {"csrf": client.application.jinja_env.globals["csrf"], **fields}
    return client.post(address, data=form, headers=headers)


def text(response):
    return lxml.html.fromstring(response.text).xpath("string(//main)")


def fields(response):
    return dict(lxml.html.fromstring(response.text).forms[0].form_values())


def to_test(store):
    return [each.text for each in ParaphraseSets(store.database).merge(SKILL, GENERATED)[0]]


def test_an_empty_database_says_how_to_begin(client):
    assert "skillsleuth serve helpdesk" in text(client.get("/paraphrases"))
    assert {client.get(f"/paraphrases/{key}").status_code for key in (1, 10**30)} == {404}


def test_a_skills_paraphrase_is_edited_but_keeps_its_slots(store, client):
    to_test(store)
    row = {"do": "save", "was-text-1-1": "the tide in {port}"}
    refused = post(client, **row, **{"text-1-1": "the tide", "new-1": "sea at {port}"})
    assert (refused.status_code, "the same slots" in text(refused)) == (400, True)
    assert (fields(refused)["text-1-1"], fields(refused)["new-1"]) == ("the tide", "")
    post(client, **row, **{"text-1-1": "high water in {port}"})
    post(client, **row, **{"text-1-1": "the tide in {port}"})  # from a page that was left open
    assert to_test(store) == ["high water in {port}", "sea at {port}"]


def test_an_edit_from_an_old_page_neither_erases_a_newer_one_nor_is_lost(store, client):
    to_test(store)
    old = fields(client.get(SET)) | {"do": "save"}
    post(client, **old | {"text-1-1": "high water in {port}"})
    refused = post(client, **old | {"text-1-1": "low water in {port}"})
    assert 'changed it to "high water in {port}"' in text(refused)
    assert to_test(store) == ["high water in {port}"]
    post(client, **fields(refused), do="save")
    post(client, do="save", **{"text-1-99": "ebb at {port}"})  # generated away meanwhile
    assert to_test(store) == ["low water in {port}", "ebb at {port}"]
    post(client, do="remove 1")
    assert "flood at {port}" in text(post(client, **old | {"text-1-1": "flood at {port}"}))


def test_nothing_is_evaluated_without_an_edit_that_was_refused(store, client):
    to_test(store)
    refused = post(client, do="evaluate", **{"new-1": "the tide"})
    assert "Nothing was evaluated" in text(refused)
    assert fields(refused)["new-1"] == "the tide"
    assert client.application.extensions["jobs"].latest(1) is None


def test_many_long_questions_can_be_pasted_at_once(store, client):
    sets = ParaphraseSets(store.database)
    sets.open_set(Owner("questions", "desk", "en-US", "Desk"))
    lines = "\n".join(f"Is room {n} free? => {'yes, it is ' * 300}" for n in range(200))
    assert post(client, do="add", questions=lines).status_code == 303
    assert sets.seed_set(1).seeds == 200


@pytest.mark.models
def test_a_skills_edited_paraphrases_are_evaluated_on_its_model(store, client, cli, tmp_path):
    def evaluated(**typed):
        post(client, do="evaluate", **typed)
        client.application.extensions["jobs"].latest(1).ended.wait()
        return text(client.get(f"{SET}/results"))

    intents = [{"name": "TideIntent", "samples": ["tell me the tides"]}]
    language = {"invocationName": "tides", "intents": intents}
    file = tmp_path / "en-US.json"
    file.write_text(json.dumps({"interactionModel": {"languageModel": language}}))
    cli("paraphrase", str(file), "--per-seed", "2", "--db", str(tmp_path / "a.db"))
    page = evaluated(**{"new-1": "book a flight"})
    assert "2 of 3 wordings understood" in page and "book a flight" in page
    assert client.get(f"{SET}/results.csv").status_code == 404

    file.write_text(file.read_text().replace("TideIntent", "SeaIntent"))
    assert "no paraphrases of the model's intents" in evaluated()
    file.unlink()
    assert "to say where its model is" in text(client.get(SET))


def test_a_form_from_elsewhere_changes_nothing(store, client):
    to_test(store)
    foreign = [
        post(client, do="clear", csrf="guess"),
        post(client, do="clear", headers={"Origin": "https://example.org"}),
        post(client, do="clear", headers={"Host": "example.org"}),
        post(client, do="reject one"),
    ]
    assert [response.status_code for response in foreign] == [403, 403, 400, 400]
    assert ParaphraseSets(store.database).seed_set(1).paraphrases == 1


def test_a_bot_comes_only_from_a_stored_run_and_never_with_a_guessed_secret(store, client):
    origin = Origin("helpdesk", {"via": "chat", "api": "rasa"})  # its address held a key
    store.save(store.start_run("audit"), report(), RuleSettings(), origin)
    assert post(client, "/paraphrases", bot="en-US bot.py:reply").status_code == 400
    (offered,) = lxml.html.fromstring(client.get("/paraphrases").text).xpath("//option/@value")
    assert post(client, "/paraphrases", bot=offered).location == SET
    refused = post(client, do="add", questions="Are you open?\n=> yes")
    assert "line 2: the question is missing" in text(refused)
    assert "Are you open?" in text(refused)
    post(client, do="add", questions="Are you open?")
    post(client, do="evaluate")
    client.application.extensions["jobs"].latest(1).ended.wait()
    assert "Could not evaluate: what may be a secret" in text(client.get(f"{SET}/results"))


def test_long_work_shows_its_progress_runs_alone_and_can_be_stopped(store, client, monkeypatch):
    def work(listener):
        while True:
            listener(Counting("Asking", 2, 9, "when do you open"))
            begun.set()
            threading.Event().wait(0.02)

    to_test(store)
    monkeypatch.setattr("skillsleuth.web.review.jobs.QUICK_SECONDS", 0)
    jobs, begun = client.application.extensions["jobs"], threading.Event()
    jobs.start(1, "evaluate", work)
    begun.wait()
    assert "3 of 9" in text(client.get(SET))
    assert "Other work" in text(post(client, do="generate"))
    post(client, f"{SET}/stop")
    jobs.latest(1).ended.wait()
    assert "Stopped." in text(client.get(SET))
