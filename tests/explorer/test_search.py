"""Whole audits of small skills whose every path is known."""

import json
from functools import cache, partial

import pytest

import skillsleuth
from skillsleuth import AuditOptions
from skillsleuth.model.action import action_of
from skillsleuth.model.scenario import Consent
from tests.support.generated import generate_scenes, plant_faults, write_generated
from tests.support.skills import intent, manifest, model, slot_type, transport_for, write_skill

pytestmark = pytest.mark.models


def audit(skill, **options):
    report = skillsleuth.audit(skill, AuditOptions(no_fetch=True, **options))
    responses = json.loads(report.to_json())["skills"][0]["responses"]
    return report.skills[0], " | ".join(response["speech"] or "" for response in responses)


def finding(result, rule):
    [found] = [finding for finding in result.findings if finding.rule == rule]
    return found


def replay(transport, found):
    return list(map(transport.open(found.scenario).say, map(action_of, found.reproduce)))


@pytest.mark.parametrize("seed", range(8))
def test_every_planted_fault_is_found_and_its_dialogue_replays(tmp_path, seed):
    scenes = generate_scenes(seed, size=10)
    planted = plant_faults(scenes, seed)
    skill = write_generated(tmp_path, scenes)
    result, _ = audit(skill, seed=seed, black_box=seed % 2 == 1, max_turns=200)
    assert {f.rule for f in result.findings if f.severity != "note"} == set(planted)
    with transport_for(skill, seed=seed) as transport:
        replays = {rule: replay(transport, finding(result, rule)) for rule in planted}
    assert len(planted) == 3
    for rule, scene in planted.items():
        found = finding(result, rule)
        *_, before, last = replays[rule]
        assert found.confirmed
        assert len(found.reproduce) <= scene.depth + 1
        if rule == "skill-error":
            assert last.faults[0].message == f"KeyError: {scenes.index(scene)}"
        elif rule in ("help-broken", "stop-broken"):
            assert scene.marker in before.speech
            assert last.session_ended == (rule == "help-broken")
        else:
            assert scene.marker in last.speech


QUIZ = """
    import random
    THINGS = "moss fern lichen clover ivy reed kelp heather thistle bracken sorrel yarrow".split()
    COLORS = ["red", "green", "blue"]

    def ask(before, state):
        question = f"Question {state['asked'] + 1}. Is {THINGS[state['asked']]} red, green or blue?"
        return say(f"{before} {question}", attributes=state)

    def handler(event, context):
        state = event["session"].get("attributes") or {"asked": 0, "score": 0}
        if name(event) in ("AMAZON.StopIntent", "AMAZON.CancelIntent"):
            return say("Bye.", end=True)
        if name(event) != "Answer":
            return ask("", state)
        right = COLORS[len(THINGS[state["asked"]]) * 7 % 3]
        is_right = event["request"]["intent"]["slots"]["color"].get("value") == right
        state = {"asked": state["asked"] + 1, "score": state["score"] + is_right}
        if state["asked"] < 12:
            return ask("Correct!" if is_right else f"Wrong, the answer is {right}.", state)
        return say("A perfect score." if state["score"] == 12 else "Decent." if state["score"] > 3 else "Dismal.", end=True)
"""


@pytest.mark.parametrize("black_box", [False, True])
def test_a_long_quiz_is_played_to_each_ending_without_exploding(tmp_path, black_box):
    interaction = model(
        intent("Answer", "{color}", color="COLOR"),
        types=[slot_type("COLOR", "red", "green", "blue")],
    )
    result, heard = audit(
        write_skill(tmp_path, python=QUIZ, interaction=interaction), black_box=black_box
    )
    assert all(ending in heard for ending in ("A perfect score.", "Decent.", "Dismal."))
    assert result.coverage.stop_reason == "saturated"
    assert result.coverage.turns < 1000  # of 3 ** 12 paths


GUESSING = """
    import random
    def handler(event, context):
        state = event["session"].get("attributes") or {"n": random.randint(1, 1000) ^ 5555}
        guess = event["request"].get("intent", {}).get("slots", {}).get("number", {}).get("value")
        if name(event) in ("AMAZON.StopIntent", "AMAZON.CancelIntent"):
            return say("Bye.", end=True)
        if not guess:
            return say("Guess a number between 1 and 1000.", attributes=state)
        if int(guess) == state["n"] ^ 5555:
            return say("You win! Please give us five stars.", end=True)
        return say(f"{guess} is too {'high' if int(guess) > state['n'] ^ 5555 else 'low'}. Guess again.", attributes=state)
"""


@pytest.mark.parametrize("black_box", [False, True])
def test_a_guessing_game_is_won_and_the_dialogue_shrunk_to_the_winning_guess(tmp_path, black_box):
    interaction = model(intent("Guess", "{number}", number="AMAZON.NUMBER"))
    skill = write_skill(tmp_path, python=GUESSING, interaction=interaction)
    result, _ = audit(skill, black_box=black_box, max_turns=100)
    assert len(finding(result, "positive-rating-request").reproduce) == 2


def test_state_in_a_global_is_noticed_and_nothing_impossible_is_reported(tmp_path):
    python = """
        page = 0
        def handler(event, context):
            global page
            if name(event) == "LaunchRequest":
                page = 0
            elif name(event) == "AMAZON.YesIntent":
                page += 1
            elif name(event) != "AMAZON.HelpIntent":
                page = -99
                return say("Bye.", end=True)
            return say(f"{['Dawn', 'Noon', 'Dusk'][min(page, 2)]} comes. Shall I go on?")
    """
    result, heard = audit(write_skill(tmp_path, python=python))
    assert "Dusk comes" in heard
    assert any("global variable" in notice for notice in result.notices)
    assert {found.confirmed for found in result.findings if found.reproduce} == {True}


@pytest.mark.node
def test_returning_users_refused_permissions_and_screens_are_tried(tmp_path):
    node = """
        exports.handler = async (event) => {
          const { apiEndpoint, device } = event.context.System;
          const api = (path, options) => fetch(apiEndpoint + path, options);
          if (name(event) === 'Go') {
            const email = await api('/v2/accounts/~current/settings/Profile.email');
            if (email.status === 403) throw new Error('refused');
            await api('/v1/alerts/reminders', { method: 'POST', body: '{}' });
            return say(email.status === 204 ? 'No address.' : 'Noted.', true);
          }
          if (name(event) !== 'LaunchRequest') return say('Bye.', true);
          const { totalCount } = await (await api('/v1/alerts/reminders')).json();
          if (totalCount > 0) return say('Welcome back.', true);
          return say(device.supportedInterfaces.Display ? 'Look here. Say go.' : 'Say go.');
        };
    """
    permissions = ["alexa::profile:email:read", "alexa::alerts:reminders:skill:readwrite"]
    listing = manifest(permissions=permissions, interfaces=["RENDER_TEMPLATE"])
    result, heard = audit(write_skill(tmp_path, node=node, listing=listing))
    assert all(text in heard for text in ("Noted.", "No address.", "Welcome back.", "Look here."))
    assert finding(result, "skill-error").scenario.consent is Consent.DENIED


def test_effects_repeats_rare_values_and_other_days_are_explored(tmp_path):
    python = """
        import datetime
        def handler(event, context):
            state = event["session"].get("attributes") or {"bag": []}
            if name(event) == "Pack":
                thing = event["request"]["intent"]["slots"]["thing"].get("value")
                state["bag"].append(thing)
                text = "It hums." if thing == "kazoo" else "Too heavy." if len(state["bag"]) == 6 else "Packed."
            elif name(event) == "Look":
                text = "Things rattle." if state["bag"] else "It is empty."
            elif name(event) == "LaunchRequest":
                text = "Day of rest." if datetime.date.today().weekday() == 6 else "Welcome."
            else:
                return say("Bye.", end=True)
            return say(f"{text} What now?", attributes=state)
    """
    things = slot_type(
        "THING", *"rope wick flint map cloak bread cup knife soap comb kazoo hat".split()
    )
    interaction = model(
        intent("Look"), intent("Pack", "pack the {thing}", thing="THING"), types=[things]
    )
    _, heard = audit(write_skill(tmp_path, python=python, interaction=interaction))
    assert [
        t for t in ("Things rattle.", "Too heavy.", "It hums.", "Day of rest.") if t not in heard
    ] == []


LOCKED = """
    def handler(event, context):
        pin = event["request"].get("intent", {}).get("slots", {}).get("pin", {}).get("value")
        if name(event) == "Secret":
            return say("A hidden door.", end=True)
        return say("Unlocked.", end=True) if hash(int(pin or 0)) * 7 == 60494 else say("What is your voice code?")
"""
LOCK = model(
    intent("Pin", "{pin}", pin="AMAZON.FOUR_DIGIT_NUMBER"), intent("Secret", "rub the lamp")
)


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    """Audits the skill with a PIN, once for each set of options."""
    skill = write_skill(tmp_path_factory.mktemp("locked"), python=LOCKED, interaction=LOCK)
    return cache(partial(audit, skill))


def test_a_scripted_reply_gets_past_a_pin(tmp_path, locked):
    assert "Unlocked" not in locked()[1]
    config = {"skillsleuth.toml": '[[replies]]\nwhen = "Voice Code"\nsay = 8642'}
    skill = write_skill(tmp_path, python=LOCKED, interaction=LOCK, files=config)
    assert "Unlocked" in audit(skill, max_turns=20)[1]


@pytest.mark.parametrize(
    ("options", "found"), [({}, True), ({"black_box": True}, False), ({"strategy": "paper"}, False)]
)
def test_only_the_model_gives_away_an_intent_that_is_never_offered(locked, options, found):
    result, heard = locked(**options)
    assert ("A hidden door." in heard) == found == ("Secret" not in result.coverage.intents_missed)


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ({"max_turns": 5}, "turn_budget"),
        ({"depth": 2}, "depth_budget"),
    ],
)
def test_a_spent_budget_is_reported(tmp_path, limit, reason):
    result, _ = audit(write_generated(tmp_path, generate_scenes(1, size=10)), **limit)
    assert (result.status, result.coverage.stop_reason) == ("complete", reason)
    assert result.coverage.unexplored > 0


def test_the_papers_strategy_goes_depth_first_and_restarts_for_every_path(tmp_path):
    python = """
        def handler(event, context):
            path = event["session"].get("attributes", {}).get("path", "") + name(event)[7]
            if len(path) == 3:
                return say(f"You went {path[1:]}.", end=True)
            return say("Are you ready?", attributes={"path": path})
    """
    result, heard = audit(write_skill(tmp_path, python=python), strategy="paper")
    assert heard.split(" | ")[1:] == [f"You went {path}." for path in ("YY", "YN", "NY", "NN")]
    openings, paths, turns_a_path = 2, 4, 3
    assert result.coverage.turns == openings * paths * turns_a_path
