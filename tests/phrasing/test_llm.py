import json
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.model.errors import InputError
from skillsleuth.model.interaction import SLOT_REFERENCE
from skillsleuth.model.phrasing import Seed
from skillsleuth.phrasing.generators.llm.answers import read_answer
from skillsleuth.phrasing.generators.llm.prompts import prompt_for
from skillsleuth.phrasing.generators.marking import with_slots
from skillsleuth.workflows.paraphrase.generate import (
    KEY_VARIABLE,
    PhrasingOptions,
    open_paraphraser,
)
from tests.support.llm import chat_server, completion, refusal
from tests.support.web import endless, in_turn, page, serve

KEY = "sk-test-0123456789abcdef"
TIDES = Seed(
    "when is high tide in {port}",
    intent="HighTideIntent",
    values={"port": "dover"},
    siblings=("high water at {port}",),
    rivals=("when is low tide",),
    about="Tide tables for sailors.",
)
FIRST, SECOND, THIRD = (
    "what time is high tide in {port}",
    "tell me when high tide is in {port}",
    "when does high tide come in {port}",
)


@pytest.fixture
def site():
    with serve() as site:
        yield site


@pytest.fixture
def asking(site, engines, tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSLEUTH_CACHE", str(tmp_path))
    monkeypatch.setenv(KEY_VARIABLE, KEY)

    @contextmanager
    def open_on(*responses, **more):
        url = chat_server(site, in_turn(*responses))
        options = PhrasingOptions(generators=["llm"], llm_url=url, **more)
        with open_paraphraser(options, engines) as paraphraser:
            yield paraphraser

    return open_on


def texts(paraphraser, seed=TIDES):
    return [paraphrase.text for paraphrase in paraphraser.paraphrases(seed)]


def test_it_asks_again_until_nothing_new_comes(asking, site):
    answers = (f"{FIRST}\nwhen is low tide in {{port}}", f"{FIRST}\n{SECOND}", SECOND, THIRD)
    with asking(*map(completion, answers), llm_model="small") as paraphraser:
        assert texts(paraphraser) == [FIRST, SECOND]
        assert "requests 3, tokens 300" in paraphraser.notices[0]
    bodies = [json.loads(request.body) for request in site.requests]
    assert {body["model"] for body in bodies} == {"small"}
    assert len({body["seed"] for body in bodies}) == 3
    assert site.requests[0].headers["Authorization"] == f"Bearer {KEY}"


def test_it_asks_no_more_than_is_needed(asking, site):
    with asking(completion(f"{FIRST}\n{SECOND}"), completion(THIRD), per_seed=2) as paraphraser:
        assert texts(paraphraser) == [FIRST, SECOND]
    assert len(site.requests) == 1


@pytest.mark.parametrize("budget", [{"llm_max_requests": 1}, {"llm_max_tokens": 100}])
def test_a_run_that_spent_its_budget_goes_on_from_there(asking, site, budget):
    with asking(completion(FIRST), completion(SECOND), **budget) as paraphraser:
        assert texts(paraphraser) == [FIRST]
        assert "is spent; seeds left unfinished: 1" in paraphraser.notices[1]
    with asking(completion(SECOND), **budget) as paraphraser:
        assert texts(paraphraser) == [FIRST, SECOND]
    assert len(site.requests) == 2


def test_the_time_budget_ends_a_request_that_never_would(asking):
    with asking(endless(b" ", pause=0.05), llm_max_seconds=0.3) as paraphraser:
        assert texts(paraphraser) == []
        assert "--llm-max-seconds is spent" in paraphraser.notices[1]


def test_offline_it_has_only_the_cache_and_a_damaged_entry_is_asked_again(asking, site, tmp_path):
    with asking(completion(FIRST), completion(FIRST)) as paraphraser:
        texts(paraphraser)
    with asking(offline=True) as paraphraser:
        assert texts(paraphraser) == [FIRST]
        assert texts(paraphraser, Seed("is it raining")) == []
        assert "--offline" in paraphraser.notices[1]
    assert len(site.requests) == 2
    for entry in (tmp_path / "completions").iterdir():
        entry.write_text('{"content": 3')
    with asking(completion(SECOND), completion(SECOND)) as paraphraser:
        assert texts(paraphraser) == [SECOND]


def test_a_busy_server_is_asked_again_and_a_later_failure_loses_nothing(asking):
    with asking(refusal(429, "slow down"), completion(FIRST), refusal(500, "oops")) as paraphraser:
        assert texts(paraphraser) == [FIRST]
        assert "the server failed: it answered with status 500 (oops)" in paraphraser.notices[1]


def test_the_newer_name_for_the_length_limit_is_tried(asking, site):
    unsupported = refusal(400, "Use 'max_completion_tokens' instead.")
    with asking(unsupported, completion(FIRST), per_seed=1) as paraphraser:
        assert texts(paraphraser) == [FIRST]
    assert "max_tokens" not in json.loads(site.requests[1].body)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (refusal(401, f"Incorrect key: {KEY}"), r"status 401 \(Incorrect key: \[redacted\]\)"),
        (page("<html>Welcome</html>"), "not a chat completion"),
        (page('{"choices": []}'), "not a chat completion"),
        (page(status=307, Location="/elsewhere"), "status 307"),
    ],
)
def test_a_server_that_never_answers_is_an_error(asking, response, cause):
    with asking(response) as paraphraser, pytest.raises(InputError, match=cause):
        texts(paraphraser)


def test_the_key_is_never_stored(asking, tmp_path):
    with asking(completion(f"your key is {KEY}"), completion("")) as paraphraser:
        texts(paraphraser)
    stored = "".join(entry.read_text() for entry in (tmp_path / "completions").iterdir())
    assert "your key is" in stored
    assert KEY not in stored


@pytest.mark.parametrize(
    ("style", "has_example", "has_context"),
    [("basic", 0, 0), ("few-shot", 1, 0), ("contextual", 0, 1), ("full", 1, 1)],
)
def test_each_prompt_tells_what_it_should(style, has_example, has_context):
    prompt = prompt_for(TIDES, style)
    assert TIDES.text in prompt
    assert '{port} stands for words such as "dover"' in prompt
    assert ("so they would be wrong" in prompt) == has_example
    for context in (TIDES.about, TIDES.intent, *TIDES.siblings, *TIDES.rivals):
        assert (context in prompt) == has_context


@pytest.mark.parametrize(
    ("content", "malformed"),
    [
        (f"{FIRST}\r\n\r\n{SECOND}", 0),
        (f'1. "What time is high tide in {{port}}?"\n2) **{SECOND}** (polite)', 0),
        (f"Sure! Here are some paraphrases:\n- {FIRST}\n- {SECOND}\nI hope this helps.", 2),
        (f"```json\n{json.dumps([FIRST, SECOND, 3])}\n```", 1),
        (json.dumps({"paraphrases": [FIRST, SECOND]}), 0),
        (f"<think>\n{THIRD}\n</think>\n{FIRST}\n{SECOND}", 0),
        (f"What time is high tide in Dover?\n{SECOND}", 0),
        (f"{FIRST}\nwhen is high tide\nhigh tide in {{city}}\n{{port}} {{port}}\n{SECOND}", 3),
        (f"{FIRST}\n<b>{THIRD}</b>\n{THIRD}\x1b\n{THIRD * 9}\n{SECOND}", 3),
    ],
)
def test_the_paraphrases_are_picked_out_of_an_answer(content, malformed):
    assert read_answer(content, TIDES, cut_short=False) == ([FIRST, SECOND], malformed)


def test_an_answer_that_was_cut_short_loses_its_last_line():
    assert read_answer(f"{FIRST}\nin {{port}} when is", TIDES, cut_short=True) == ([FIRST], 1)


@given(st.lists(st.sampled_from([*'{}\n"[]-. ', "{port}", "dover", "tide", "\ud800"])).map("".join))
def test_whatever_a_model_writes_what_is_kept_has_the_slots(content):
    alone, _ = read_answer(content, TIDES, cut_short=False)
    usable, _ = read_answer(f"{FIRST}\n{content}", TIDES, cut_short=False)
    assert usable[0] == FIRST
    assert all(SLOT_REFERENCE.findall(text) == ["port"] for text in alone + usable)


def test_slots_are_found_again_only_where_there_is_no_doubt():
    seed = Seed("fly from {a} to {b}", "Fly", {"a": "york", "b": "new york"})
    assert with_slots("To New York, from York.", seed) == "to {b} from {a}"
    assert with_slots("from york, yes york, to new york", seed) is None
    assert with_slots("from yorkshire to new york", seed) is None
    assert with_slots("Are you open?", Seed("Is the shop open?")) == "Are you open?"
