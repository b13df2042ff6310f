"""The reasons for code that never ran, and the reader of conditions that they rest on."""

import json
import random
import textwrap

import pytest

import skillsleuth
from skillsleuth import AuditOptions
from skillsleuth.listings.code.conditions.reading import read_conditions
from skillsleuth.listings.code.conditions.syntax import quote_of
from tests.support.skills import intent, model, write_files, write_skill

# A comment gives the reason for its line.
NODE = """
    const is = (event, wanted) => event.request.intent?.name === wanted;
    const now = new Date();
    const Go = {
      canHandle: (event) => event.request.intent?.name === 'Go',
      handle(event) {
        if (event.context.System.user.nothing === 'fern') {
          return say('Ferns.'); // `event.context.System.user.nothing === 'fern'` was never true
        }
        const { locale } = event.request;
        if (locale === 'de-DE') {
          return say('Farn.'); // it depends on the locale: `locale === 'de-DE'` was never true
        }
        const { person } = event.context.System;
        if (person) {
          return say('You!'); // it depends on a recognised speaker: `person` was never true
        }
        if (now.getYear() < 9) {
          say(); // `now.getYear() < 9` was never true; `now` is set only once, as the code loads
        }
        for (let left = 0; left > 0; left--) {
          say('Again.'); // `left > 0` was never true
        }
        [].forEach(() => {
          say('Each.'); // it was never called
        });
        try {
          return say('Gone.', true);
        } catch (error) {
          return say('Oh.'); // it handles an error that never came
        }
      },
    };
    const Late = {
      canHandle: (event) => event.request.intent?.name === 'Go',
      handle() {
        return say('Late.'); // another handler takes every Go
      },
    };
    const Fly = {
      canHandle(event) {
        if (event.request.intent?.name === 'Fly') return true;
        return false;
      },
      handle() {
        return say(height()); // the model has no Fly
      },
    };
    const Event = {
      canHandle: (event) => event.request.type === 'Messaging.MessageReceived',
      handle() {
        return say('Post.'); // Alexa never sent Messaging.MessageReceived
      },
    };
    const Lost = {
      canHandle: () => true,
      handle() {
        return say('Lost.'); // `Lost` is never registered
      },
    };
    const Rest = {
      canHandle: () => true,
      handle() {
        return say('Rest.'); // no request ever came to it
      },
    };
    const Break = {
      canHandle: (event) => is(event, 'Break'),
      handle(event) {
        event.missing.part();
        return say('Whole.'); // line {fails} always fails, with TypeError
      },
    };
    function height() {
      return 3; // the model has no Fly
    }
    function spare() {
      return 4; // nothing calls `spare` by name
    }
    exports.handler = async (event) => {
      const chosen = [Go, Late, Fly, Event, Break].find((each) => each.canHandle(event));
      if (!event) return Rest.handle();
      return chosen ? chosen.handle(event) : say('Bye.', true);
      console.log('over'); // it follows a return or a throw
    };
"""
PYTHON = """
    API_KEY = "k"

    class Swim:
        def can_handle(self, event):
            '''Whether it is ours.'''
            return event["request"].get("intent", {}).get("name") in ("Swim", "Dive")

        def handle(self, event):
            return say("Splash.")  # the model has no Dive or Swim

    class Unused:
        def __init__(self):
            self.size = 1  # nothing calls `Unused` by name

    def handler(event, context):
        if Swim().can_handle(event):
            return Swim().handle(event)  # the model has no Dive or Swim
        if API_KEY == "hunter2":
            return say("In.")  # `API_KEY == …` was never true
        for item in event.get("extras", []):
            print(item)  # `event.get('extras', [])` was always empty
        while "more" in event:
            print("more")  # `'more' in event` was never true
        try:
            int("some")
            print("counted")  # the statement on line {caught} always returned or threw
        except ValueError:
            pass
        if name(event) == "Break":
            event["missing"]["part"]
            return say("Whole.")  # line {fails} always fails, with KeyError
        if event["version"]:
            return say("Bye.", True)
        return say("Unversioned.")  # `event['version']` was always true
"""


@pytest.mark.models
@pytest.mark.parametrize(
    ("code", "comment"), [({"node": NODE}, " // "), ({"python": PYTHON}, "  # ")]
)
def test_each_stretch_has_its_reason(tmp_path, code, comment):
    skill = write_skill(tmp_path, **code, interaction=model(intent("Go"), intent("Break")))
    [source] = (skill / "lambda").iterdir()
    lines = source.read_text().split("\n")
    fails = next(at for at, line in enumerate(lines, 1) if "missing" in line)
    caught = next((at for at, line in enumerate(lines, 1) if '"some"' in line), 0)
    report = json.loads(skillsleuth.audit(skill, AuditOptions(no_fetch=True)).to_json())
    stretches = report["skills"][0]["coverage"]["code"]["unreached"]
    given = {at: s.get("why") for s in stretches for at in range(s["first"], s["last"] + 1)}
    expected = {
        at: line.partition(comment)[2].format(fails=fails, caught=caught)
        for at, line in enumerate(lines, 1)
        if comment in line
    }
    assert {at: given.get(at) for at in expected} == expected


@pytest.mark.parametrize(
    ("condition", "secret"),
    [
        ("given === 'q8Zr4TnW0pLx7VbK2mYd'", "q8Zr"),
        ("slots.pin.value == 4711", "4711"),
        ("Number(pin) !== 471", "471"),
        ("headers['x-api-key'] !== `swordfish`", "swordfish"),
        ("ready && // the password is swordfish\n done", "swordfish"),
    ],
)
def test_a_quote_holds_no_secret(condition, secret):
    assert secret not in quote_of(condition)


def test_a_long_quote_keeps_what_tells_it_from_others():
    condition = """
        Alexa.getRequestType(handlerInput.requestEnvelope) === 'IntentRequest'
        && Alexa.getIntentName(handlerInput.requestEnvelope) === 'Bake'
        && handlerInput.requestEnvelope.request.dialogState === 'COMPLETED'
    """
    short = "Alexa.getIntentName() === 'Bake' && request.dialogState === 'COMPLETED'"
    assert quote_of(condition) == short


def test_a_quote_holds_no_password_that_came_by_another_name(tmp_path):
    write_files(tmp_path, {"a.js": "const said = slots.password.value; if (said == 'sole') go();"})
    [region] = read_conditions(tmp_path, ["a.js"]).regions
    assert region.check.clue.quote == "said == …"


@pytest.mark.parametrize(
    ("export", "is_used"),
    [("module.exports = Go", True), ("export default Go", True), ("exports.all = { Go }", False)],
)
def test_the_one_export_of_a_file_may_be_registered_by_any_name(tmp_path, export, is_used):
    write_files(tmp_path, {"a.js": f"const Go = {{ canHandle() {{ a(); }} }}; {export};"})
    [region] = read_conditions(tmp_path, ["a.js"]).regions
    assert bool(region.uses) == is_used


def test_only_a_count_that_may_outlast_the_turn_is_one(tmp_path):
    source = """
        let visits = 0;
        function handle(kept) {
          let body = '', tries = 0, round = kept.round;
          const parts = [];
          parts.push(body += chunk, tries++);
          visits++, kept.lives -= 1, round = round + 1;
        }
    """
    counts = read_conditions(write_files(tmp_path, {"a.js": source}), ["a.js"]).counts
    assert [(count.name, count.goes_down, count.is_global) for count in counts] == [
        ("visits", False, True),
        ("lives", True, False),
        ("round", False, False),
    ]


def test_no_file_outside_the_project_is_read(tmp_path):
    write_files(tmp_path, {"outside.js": "if (a) b();", "project/own.js": "if (a) b();"})
    (tmp_path / "project/link.js").symlink_to(tmp_path / "outside.js")
    found = read_conditions(tmp_path / "project", ["../outside.js", "link.js", "own.js", "\0"])
    assert {region.start.file for region in found.regions} == {"own.js"}


@pytest.mark.parametrize(("name", "source"), [("a.js", NODE), ("a.py", PYTHON)])
def test_regions_nest_however_the_source_is_damaged(tmp_path, name, source):
    rng, seen = random.Random(0), 0
    for _ in range(60):
        words = textwrap.dedent(source).split(" ")
        for _ in range(rng.randrange(4)):
            words[rng.randrange(len(words))] = rng.choice(words)
        (tmp_path / name).write_text(" ".join(words))
        regions = read_conditions(tmp_path, [name]).regions
        seen += len(regions)
        assert not [(a, b) for a in regions for b in regions if a.start < b.start < a.end < b.end]
    assert seen > 100
