"""Whole audits of skills that hide a sentence behind a value, a date, a draw or a counter."""

import json

import pytest

import skillsleuth
from skillsleuth import AuditOptions
from skillsleuth.model.action import action_of, twisted
from skillsleuth.model.twist import Luck
from tests.support.skills import OPEN, intent, model, talk, transport_for, write_skill

pytestmark = pytest.mark.models

TREES = [f"{a}{b}wood" for a in ("al", "ber", "cor", "dun", "el") for b in "aeiouklmns"]
WOODS = {
    "name": "Wood",
    "values": [{"id": f"W{n}", "name": {"value": tree}} for n, tree in enumerate(TREES)],
}


def audit(skill, **options):
    report = skillsleuth.audit(skill, AuditOptions(no_fetch=True, **options))
    [result] = json.loads(report.to_json())["skills"]
    return result, " | ".join(response["speech"] or "" for response in result["responses"])


def unheard(heard, *texts):
    return [text for text in texts if text not in heard]


def test_slots_get_the_values_that_the_code_compares_them_with(tmp_path):
    code = """
        const LIMITS = { heavy: 640 };
        const SPELLS = { 'open sesame': 'The rock rolls aside.', alakazam: 'A dove appears.' };
        const slotOf = (event, key) => event.request.intent.slots[key];
        const isHeavy = (amount) => amount > LIMITS.heavy && amount < 642;
        exports.handler = async (event) => {
          if (name(event) === 'Weigh') {
            const kilos = Number(slotOf(event, 'kilos').value);
            const OWNER_PIN = 7193;
            if (kilos === OWNER_PIN) return say('The safe opens.', true);
            const pin = slotOf(event, 'kilos').value;
            if ({ 5820: 'Ann', 6047: 'Bo' }[pin]) return say('The safe opens.', true);
            if (isHeavy(kilos)) return say('The scale groans.', true);
          }
          if (name(event) === 'Carve') {
            const [match] = slotOf(event, 'wood').resolutions?.resolutionsPerAuthority ?? [];
            switch (match?.values?.[0].value.id) {
              case 'W47': return say('That one splinters.', true);
            }
          }
          if (name(event) === 'Wake' && slotOf(event, 'at').value === '04:15') {
            return say('Even the baker sleeps then.', true);
          }
          if (name(event) === 'Nap' && slotOf(event, 'span').value === 'PT47M') {
            return say('A fine nap.', true);
          }
          if (name(event) === 'Cast' && ['hex', 'jinx'].includes(slotOf(event, 'spell').value)) {
            return say([...slotOf(event, 'spell').value].reverse().join(''), true);
          }
          if (name(event) === 'Cast') return say(SPELLS[slotOf(event, 'spell').value], true);
          return say('Done.', true);
        };
    """
    interaction = model(
        intent("Weigh", "weigh {kilos} kilos", kilos="AMAZON.NUMBER"),
        intent("Carve", "carve some {wood}", wood="Wood"),
        intent("Wake", "wake me at {at}", at="AMAZON.TIME"),
        intent("Nap", "nap for {span}", span="AMAZON.DURATION"),
        intent("Cast", "cast {spell}", spell="AMAZON.SearchQuery"),
        types=[WOODS],
    )
    _, heard = audit(write_skill(tmp_path, node=code, interaction=interaction))
    assert not unheard(
        heard, "groans", "splinters", "baker", "rock rolls", "dove", "xnij", "fine nap"
    )
    assert "The safe opens" not in heard  # the dialogue would give its PIN away


def test_a_value_is_changed_where_it_was_said_and_every_listed_one_is_heard(tmp_path):
    code = f"""
        USES = {{tree: tree[::-1] for tree in {TREES}}}

        def handler(event, context):
            kept = event["session"].get("attributes") or {{}}
            slots = event["request"].get("intent", {{}}).get("slots", {{}})
            if name(event) == "Age" and slots["years"].get("value"):
                kept["age"] = int(slots["years"]["value"])
                return say("Shall I tell your fortune?", attributes=kept)
            if name(event) == "AMAZON.YesIntent" and 87 <= kept.get("age", 0) < 89:
                return say("A telegram is on its way.", True)
            if name(event) == "Carve":
                return say("It makes " + USES.get(slots["wood"].get("value"), "dust"), True)
            return say("Ready?", name(event) != "LaunchRequest")
    """
    interaction = model(
        intent("Age", "i am {years} years old", years="AMAZON.NUMBER"),
        intent("Carve", "carve some {wood}", wood="Wood"),
        types=[WOODS],
    )
    _, heard = audit(write_skill(tmp_path, python=code, interaction=interaction))
    assert not unheard(heard, "telegram", *(tree[::-1] for tree in TREES))


def test_a_fault_on_one_day_is_found_and_its_dialogue_replays(tmp_path):
    code = """
        const FEASTS = { '10-31': 'Pumpkins everywhere.', '02-02': 'Candles everywhere.' };
        exports.handler = async (event) => {
          if (name(event) !== 'Go') return say('Say go. Ready?', name(event) !== 'LaunchRequest');
          const now = new Date();
          const local = now.toLocaleString('en-US', { timeZone: 'America/Los_Angeles' });
          if (now.getMonth() === 6 && now.getDate() === 14) throw new Error('fireworks');
          if (now.getDay() === 5 && now.getDate() === 13) return say('Mind the ladder.', true);
          if (new Date(local).getHours() === 3) return say('Owls only.', true);
          if (now > new Date(2031, 4, 9)) return say('The offer is over.', true);
          return say(FEASTS[now.toISOString().slice(5, 10)] || 'A plain day.', true);
        };
    """
    skill = write_skill(tmp_path, node=code)
    result, heard = audit(skill)
    assert not unheard(heard, "ladder", "Owls", "offer is over", "Pumpkins", "Candles")
    [found] = [finding for finding in result["findings"] if finding["rule"] == "skill-error"]
    assert "-07-14" in found["reproduce"][0]
    assert talk(skill, *map(action_of, found["reproduce"]))[-1].threw


def test_python_dates_tables_of_weekdays_and_a_birthday_that_was_told(tmp_path):
    code = f"""
        from datetime import date, datetime

        def handler(event, context):
            today = date.today()
            if name(event) == "Born":
                slots = event["request"]["intent"]["slots"]
                born = [str(slots[part].get("value")).title() for part in ("month", "day")]
                wish = "Many happy returns." * (born == [today.strftime("%B"), str(today.day)])
                return say(wish or "Noted.", True)
            if (today.month, today.day) in [(11, 5), (4, 23)]:
                return say("Flags out.", True)
            if datetime.now().weekday() >= 5:
                if datetime.now().hour >= 22:
                    return say("A late weekend.", True)
            return say({TREES[:7]}[today.weekday()], True)
    """
    interaction = model(
        intent("Born", "i was born on {month} {day}", month="AMAZON.Month", day="AMAZON.NUMBER")
    )
    _, heard = audit(write_skill(tmp_path, python=code, interaction=interaction))
    assert not unheard(heard, "Flags out", "late weekend", "happy returns", *TREES[:7])


@pytest.mark.parametrize(
    "code",
    [
        {
            "node": f"""
                const pick = (list) => list[Math.floor(Math.random() * list.length)];
                exports.handler = async (event) => {{
                  if (name(event) !== 'Go') return say('Bye.', true);
                  const text = `${{pick(['Old', 'Tall', 'Wet'])}} ${{pick({TREES})}}`;
                  if (Math.random() < 0.02) return say('A comet.', true);
                  return say(`${{text}} ${{Math.random()}}.`, true);
                }};
            """
        },
        {
            "python": f"""
                import random

                def handler(event, context):
                    if name(event) != "Go":
                        return say("Bye.", True)
                    text = random.choice(["Old", "Tall", "Wet"]) + " " + random.choice({TREES})
                    if random.randint(1, 50) == 7:
                        return say("A comet.", True)
                    return say(f"{{text}} {{random.random()}}.", True)
            """
        },
    ],
    ids=["node", "python"],
)
def test_a_random_list_is_heard_whole_and_draws_do_not_multiply(tmp_path, code):
    result, heard = audit(write_skill(tmp_path, **code))
    assert len(unheard(heard, *TREES)) <= 1
    assert "comet" in heard
    assert result["coverage"]["turns"] < 400


def test_other_luck_leaves_alone_a_draw_that_the_skill_seeded(tmp_path):
    code = """
        import random

        def handler(event, context):
            free = random.randrange(1000)
            random.seed(4)
            return say(f"{free} {random.randrange(1000)}", True)
    """
    with transport_for(write_skill(tmp_path, python=code)) as transport:
        scenario = transport.capabilities.scenarios[0]
        said = (action_of(twisted(OPEN, Luck(number))) for number in (1, 2, 3, 1))
        free, seeded = zip(
            *(transport.open(scenario).say(s).speech.split() for s in said), strict=True
        )
    assert (len(set(free)), len(set(seeded))) == (3, 1)


@pytest.mark.parametrize(
    "code",
    [
        {"node": "exports.handler = async () => say(require('crypto').randomUUID(), true);"},
        {"python": "import uuid\nhandler = lambda event, context: say(uuid.uuid4(), True)"},
    ],
    ids=["node", "python"],
)
def test_the_same_words_get_a_new_id_each_time_and_the_same_in_a_replay(tmp_path, code):
    with transport_for(write_skill(tmp_path, **code)) as transport:
        users = (transport.open(transport.capabilities.scenarios[0]) for _ in range(2))
        first, replayed = ([user.say(OPEN).speech for _ in range(3)] for user in users)
    assert (len(set(first)), first) == (3, replayed)


def test_a_count_that_stands_still_is_not_repeated(tmp_path):
    code = """
        exports.handler = async (event) => {
          let rung = event.session.attributes?.rung ?? 0;
          rung += 1;
          return say(rung > 90 ? 'The top.' : 'Climbing. Go on?', name(event).includes('Stop'));
        };
    """
    result, _ = audit(write_skill(tmp_path, node=code))
    assert result["coverage"]["turns"] < 90


def test_a_counter_meets_its_bound(tmp_path):
    code = """
        exports.handler = async (event) => {
          const kept = { beads: [], ...event.session.attributes };
          const reply = (text) => ({ ...say(text + ' What now?'), sessionAttributes: kept });
          switch (name(event)) {
            case 'Thread': kept.beads.push(1); return reply('Threaded.');
            case 'Wear':
              if (kept.beads.length >= 23) return say('A whole necklace.', true);
              return reply('Too short.');
            case 'LaunchRequest': return reply('Hello.');
            default: return say('Bye.', true);
          }
        };
    """
    interaction = model(intent("Thread"), intent("Wear"))
    _, heard = audit(write_skill(tmp_path, node=code, interaction=interaction))
    assert "necklace" in heard


def test_a_quiz_is_won_though_nothing_gives_its_answers_away(tmp_path):
    code = f"""
        const KEY = {TREES[:9]};
        exports.handler = async (event) => {{
          const kept = {{ asked: 0, right: 0, ...event.session.attributes }};
          if (name(event) === 'Carve') {{
            const wood = event.request.intent.slots.wood.value;
            if (wood === KEY[(kept.asked * 7 + 1) % 9]) kept.right++;
            if (++kept.asked === 5) return say(kept.right === 5 ? 'Flawless.' : 'Over.', true);
          }} else if (name(event) !== 'LaunchRequest') return say('Bye.', true);
          return {{ ...say('Which wood is it?'), sessionAttributes: kept }};
        }};
    """
    woods = WOODS | {"values": WOODS["values"][:9]}
    interaction = model(intent("Carve", "it is {wood}", "{wood}", wood="Wood"), types=[woods])
    _, heard = audit(write_skill(tmp_path, node=code, interaction=interaction))
    assert "Flawless" in heard


def test_a_stored_count_of_visits_and_a_daily_streak_meet_their_bounds(tmp_path):
    code = """
        import datetime, json, urllib.request

        def table(action, **body):
            headers = {"X-Amz-Target": "DynamoDB_20120810." + action}
            sent = json.dumps({"TableName": "visits", **body}).encode()
            url = "https://dynamodb.us-east-1.amazonaws.com/"
            return json.load(urllib.request.urlopen(urllib.request.Request(url, sent, headers)))

        def handler(event, context):
            if name(event) not in ("LaunchRequest", "Go"):
                return say("Bye.", True)
            key = {"id": {"S": event["session"]["user"]["userId"]}}
            kept = json.loads(table("GetItem", Key=key).get("Item", {}).get("j", {"S": "{}"})["S"])
            text, today = "Hello. Ready?", datetime.date.today()
            if name(event) == "LaunchRequest":
                kept["visits"] = kept.get("visits", 0) + 1
                if kept["visits"] == 19:
                    text = "A regular by now. Ready?"
            elif kept.get("last") == str(today - datetime.timedelta(days=1)):
                kept["streak"] = kept.get("streak", 0) + 1
                if kept["streak"] == 10:
                    text = "Unbroken. Ready?"
            else:
                kept["streak"] = 0
            if name(event) == "Go":
                kept["last"] = str(today)
            table("PutItem", Item={**key, "j": {"S": json.dumps(kept)}})
            return say(text, name(event) == "Go")
    """
    _, heard = audit(write_skill(tmp_path, python=code))
    assert not unheard(heard, "regular", "Unbroken")
