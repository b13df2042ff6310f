from contextlib import closing

import pytest

from skillsleuth.model.errors import InputError
from skillsleuth.model.paraphrase_sets import Owner
from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Origin
from skillsleuth.storage import Store, evaluations
from skillsleuth.storage.database import Database
from skillsleuth.storage.migrations import upgrade
from skillsleuth.storage.paraphrase_edits import SetEditor
from skillsleuth.storage.paraphrases import ParaphraseSets
from tests.support.results import report

OWNER = Owner("samples", "tides", "en-US", "Tides")
SEED = Seed("tides at {port}", "TideIntent", {"port": "Kelp Bay"})


@pytest.fixture
def store(new_database):
    with Store.open(new_database()) as store:
        yield store


def merged(store, *words, seed=SEED):
    generated = [Paraphrase(f"{word} {{port}}", "forms", "polite", 0.9) for word in words]
    (to_test,) = ParaphraseSets(store.database).merge(OWNER, [(seed, generated)])
    return {paraphrase.text.removesuffix(" {port}") for paraphrase in to_test}


def opened(store):
    sets = ParaphraseSets(store.database)
    key = sets.open_set(OWNER)
    (entry,) = sets.entries(key)
    return SetEditor(store.database, key), entry.key, [wording.key for wording in entry.wordings]


def test_edits_outlast_any_regeneration(store):
    merged(store, "edited", "rejected", "kept", "stale")
    editor, seed, (edited, rejected, kept, _) = opened(store)
    editor.edit(edited, "better {port}")
    editor.reject(rejected)
    editor.add(seed, "mine\0 {port}")
    ours = {"better", "mine\ufffd"}
    assert merged(store, "kept", "Better", "new") == {*ours, "kept", "new"}
    assert kept in opened(store)[2]
    assert merged(store, "other", seed=Seed("another sample")) == {"other"}
    assert merged(store, "edited", "Rejected") == ours
    editor.reject(rejected, False)
    assert merged(store, "rejected") == {*ours, "rejected"}
    (counted,) = ParaphraseSets(store.database).sets()
    assert (counted.owner, counted.seeds, counted.paraphrases) == (OWNER, 1, 3)
    editor.clear()
    assert merged(store, "edited") == {"edited"}


def test_an_edit_that_cannot_be_tested_is_refused(store):
    merged(store, "one", "two")
    editor, _, (one, _) = opened(store)
    for text, cause in [("no slot", "same slots"), ("Two {port}!", "already"), (" ?", "words")]:
        with pytest.raises(InputError, match=cause):
            editor.edit(one, text)
    with pytest.raises(InputError, match="no longer"):
        SetEditor(store.database, 99).reject(one)
    assert merged(store, "one", "two") == {"one", "two"}


def test_a_new_file_retires_its_old_questions_but_not_typed_ones(store):
    sets = ParaphraseSets(store.database)
    key = sets.open_set(Owner("questions", "bot", "en-US", "bot"))
    sets.put_seeds(key, [(Seed("old"), ""), (Seed("both"), "9")])
    sets.put_seeds(key, [(Seed("typed"), "")], typed=True)
    sets.put_seeds(key, [(Seed("Both"), "")])
    assert [(e.seed.text, e.expected) for e in sets.entries(key)] == [("typed", ""), ("Both", "9")]
    assert [entry.seed.text for entry in sets.entries(key, 1, 1)] == ["Both"]


def test_a_bot_is_found_among_the_runs(store):
    for command, folder in ((evaluations.COMMAND, "old"), ("audit", "new"), ("crawl", "theirs")):
        store.save(store.start_run(command), report(), RuleSettings(), Origin(folder))
    (owner,) = evaluations.talked_to(store.database, 5)
    assert evaluations.last_origin(store.database, owner).folder == "new"
    assert [each.run for each in evaluations.evaluations_of(store.database, owner)] == [1]


@pytest.mark.postgres
def test_the_migrations_make_working_tables_on_postgresql(postgres):
    url = postgres.new_database()
    with closing(Database(url, create=True)) as database, database.transaction() as connection:
        upgrade(connection)
    with Store.open(url, create=False) as store:
        assert merged(store, "one") == {"one"}
