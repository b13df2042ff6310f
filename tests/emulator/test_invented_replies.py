"""What is invented besides a shape, what never is, and what an audit makes of it."""

import json
from datetime import UTC, datetime

import pytest

from skillsleuth.emulator.backend import HttpReply, HttpRequest
from skillsleuth.emulator.services.inventing.inventor import Inventor
from skillsleuth.emulator.services.inventing.occasion import Occasion, occasion_of
from skillsleuth.emulator.services.inventing.wishes import Wishes
from skillsleuth.listings.code.replies.finder import read_calls
from skillsleuth.model import limits
from skillsleuth.model.action import action_of
from skillsleuth.model.scenario import Scenario
from tests.support.skills import OPEN, intent, model, slot_type, talk, transport_for, write_skill

NOON = Occasion(datetime(2024, 5, 1, 12, tzinfo=UTC))
LIFTS = """
    exports.handler = async (event) => {
      if (name(event) !== 'Go') return say('Ski desk. Which lift?', name(event) !== 'LaunchRequest');
      const reply = await fetch('https://lifts.example/today');
      if (reply.status === 404) return say('The season is over.', true);
      const { lifts } = await reply.json();
      if (!lifts.length) return say('No lift runs.', true);
      if (lifts[0].state === 'held') return say('It is on hold. Please give us five stars!', true);
      if (lifts[0].wind > 60) return say('It is stormy.', true);
      return say(`${lifts[0].name} is ${lifts[0].state}.`, true);
    };
"""


def invented(tmp_path, source, url, body=None, headers=None, suffix=".js", **wishes):
    (file := tmp_path / f"index{suffix}").write_text(source)
    sent = json.dumps(body).encode() if body else b""
    request = HttpRequest("POST" if body else "GET", url, headers or {}, sent)
    made = Inventor(lambda: read_calls([file])).invent(request, NOON, Wishes(**wishes))
    return made and made.reply.body.decode()


def test_an_audit_hears_each_branch_behind_a_call_and_judges_the_skills_own_words(cli, tmp_path):
    result = cli("audit", write_skill(tmp_path, node=LIFTS), "--no-fetch", "--format", "json")
    [skill] = json.loads(result.stdout)["skills"]
    heard = {response["speech"] for response in skill["responses"]}
    assert {"The season is over.", "No lift runs.", "It is stormy.", "sample text is ok."} <= heard
    [asked] = [f for f in skill["findings"] if f["rule"] == "positive-rating-request"]
    assert "with invented reply" in asked["reproduce"][-1]
    assert not {"skill-error", "template-leftover"} & {f["rule"] for f in skill["findings"]}


def test_a_word_that_the_code_looks_for_is_ours_once_it_is_in_a_reply(tmp_path):
    node = """
        exports.handler = async () => {
          const { joke } = await (await fetch('https://jokes.example/')).json();
          return say(joke.includes('bloody') ? `A rude one: ${joke}` : joke);
        };
    """
    skill = write_skill(tmp_path, node=node)
    [turn] = talk(skill, action_of(f"{OPEN} <with invented reply 1>"))
    assert turn.speech == "A rude one: bloody" and "bloody" in turn.invented


def test_a_reply_does_not_depend_on_what_was_tried_before(tmp_path):
    with transport_for(write_skill(tmp_path, node=LIFTS)) as transport:

        def speech(twist=""):
            return (
                transport.open(Scenario()).say(action_of(f"ask paper lantern to go{twist}")).speech
            )

        twists = ["", *(f" <with invented reply {number}>" for number in (1, 2, 3, 99))]
        first = list(map(speech, twists))
        assert list(map(speech, reversed(twists))) == first[::-1]
    assert len(set(first)) > 2 and first[-1] == first[0]


def test_a_call_at_load_is_answered_and_a_loop_over_pages_ends(tmp_path):
    python = """
        import json, urllib.request
        tales, page = [], 1
        while batch := json.load(urllib.request.urlopen(f"https://tales.example/all/{page}")):
            tales, page = tales + [tale["title"] for tale in batch], page + 1
        def handler(event, context):
            return say(tales[0])
    """
    assert talk(write_skill(tmp_path, python=python), OPEN)[0].speech == "sample text"


def test_a_reply_is_followed_across_modules_and_through_the_session(tmp_path):
    files = {
        "lambda/index.mjs": """
            import draw from './deck.mjs';
            export const handler = async ({ session: { attributes: kept = {} } }) => {
              kept.at = kept.cards ? kept.at + 1 : 0;
              kept.cards ??= await draw();
              const outputSpeech = { type: 'PlainText', text: kept.cards[kept.at].face.toUpperCase() };
              return { version: '1.0', sessionAttributes: kept, response: { outputSpeech, shouldEndSession: false } };
            };
        """,
        "lambda/deck.mjs": "export default async () => (await (await fetch('https://deck.example/')).json()).drawn;",
    }
    turns = talk(write_skill(tmp_path, files=files), OPEN, "go")
    assert [turn.speech for turn in turns] == ["SAMPLE TEXT", "SAMPLE TEXT 2"]


def test_only_a_table_that_the_skill_never_writes_to_gets_content(tmp_path):
    python = """
        import boto3
        tables = boto3.resource("dynamodb")
        def handler(event, context):
            user = event["context"]["System"]["user"]["userId"]
            if name(event) == "Go":
                tables.Table("Scores").put_item(Item={"id": "best", "points": 3})
            own = tables.Table("Members").get_item(Key={"id": user}).get("Item")
            scores = [row["points"] for row in tables.Table("Scores").scan()["Items"]]
            riddle = tables.Table("Riddles").scan()["Items"][0]
            return say(f"{own and own['nick']} {scores} {riddle['clue']} {riddle['level'] + 1}")
    """
    [turn] = talk(write_skill(tmp_path, python=python, interaction=model(intent("Go"))), OPEN)
    assert turn.speech == "None [] sample text 13"
    assert [call.invented for call in turn.calls] == [False, False, True]


def stocked(tmp_path, more="", key="owl", variant=0, **given):
    (file := tmp_path / "index.js").write_text(
        f"db.get({{ TableName: 'Birds', Key: {{ id }} }}).then((r) => r.Item.song); {more}"
    )
    body = json.dumps({"TableName": "Birds", "Key": {"id": {"S": key}}}).encode()
    request, empty = HttpRequest("POST", "https://db.example/", {}, body), HttpReply.of_json({})
    inventor = Inventor(lambda: read_calls([file]), **given)
    made = inventor.stock(request, "dynamodb://Birds", empty, NOON, Wishes(variant))
    return made and json.loads(made.reply.body)


def test_storage_stays_empty_if_it_is_someones_or_seeded_or_may_be_written(tmp_path, monkeypatch):
    assert stocked(tmp_path, "db.put({ TableName: 'Logs' })")["Item"]["song"]
    assert stocked(tmp_path, variant=1) == {}
    assert stocked(tmp_path, key="amzn1.ask.person.ONE") is None
    assert stocked(tmp_path, seeded={"dynamodb://Birds"}) is None
    assert stocked(tmp_path, "db.put({ TableName: settings.table })") is None
    monkeypatch.setattr(limits, "MAX_READING_STEPS", 200)
    assert stocked(tmp_path, "x;" * 200) is None


def test_a_key_in_an_address_never_comes_back():
    key = "k3yQ81zzPw07aa"
    occasion = occasion_of(f"https://a.example/{key}?id={key}&q=Oslo", {}, NOON.soon, "en-US")
    assert occasion.words([""]) == ("Oslo",) and key.lower() not in repr(occasion).lower()


def test_a_models_reply_varies_as_the_code_tests_it(tmp_path):
    source = """
        const [first] = (await openai.chat.completions.create({})).choices;
        if (first.finish_reason === 'length' || !first.message.content) x();
    """
    url = "https://llm.example/chat/completions"
    replies = [invented(tmp_path, source, url, {"model": "m"}, variant=n) for n in range(3)]
    assert ['"length"' in reply for reply in replies] == [False, True, False]
    assert ['"content": ""' in reply for reply in replies] == [False, False, True]


def test_a_kept_reply_holds_a_value_of_the_slot_that_it_is_later_compared_with(tmp_path):
    node = """
        exports.handler = async ({ request: { intent } }) => {
          const { right } = await (await fetch('https://quiz.example/')).json();
          return say(intent && intent.slots.guess.value === right ? 'Yes' : right);
        };
    """
    guess = intent("Guess", "it is {guess}", guess="Side")
    interaction = model(guess, types=[slot_type("Side", "heads", "tails")])
    assert (
        talk(write_skill(tmp_path, node=node, interaction=interaction), OPEN)[0].speech == "heads"
    )


def test_what_multiplies_without_end_is_cut_short(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_READING_STEPS", 5_000)
    fields = "".join(f"    f{at}: 'M{at}'\n" for at in range(30))
    source = "".join(f"class M{at}:\n{fields}" for at in range(30)) + "M0(**requests.get(u).json())"
    assert '"f0"' in invented(tmp_path, source, "https://a.example/", suffix=".py")
    schema = {"properties": {f"p{at}": {"$ref": "#/$defs/S"} for at in range(11)}}
    body = {"response_format": {"json_schema": {"schema": schema | {"$defs": {"S": schema}}}}}
    assert len(invented(tmp_path, "", "https://llm.example/chat/completions", body)) < 50_000


@pytest.mark.parametrize(
    ("url", "headers"),
    [
        ("tcp://db.example:5432", {}),
        ("https://chat.example/live", {"upgrade": "websocket"}),
        ("https://files.example/song.mp3?v=2", {}),
    ],
)
def test_what_cannot_be_made_up_stays_blocked(tmp_path, url, headers):
    source = "fetch(address).then((r) => r.json()).then((r) => r.title)"
    assert invented(tmp_path, source, "https://files.example/list")
    assert invented(tmp_path, source, url, headers=headers) is None


def test_a_reply_that_only_a_package_reads_is_not_guessed_at(tmp_path):
    source = "require('pollen').forecast('Oslo').then((days) => days[0].birch)"
    assert invented(tmp_path, source, "https://api.weather.example/v1") is None


@pytest.mark.parametrize("path", ["/v1/chat/completions", "/v1/responses", "/v1/messages"])
def test_a_models_stream_is_events_that_hold_the_text_escaped(tmp_path, path):
    body = {"model": "m", "messages": [], "max_tokens": 9, "stream": True}
    stream = invented(tmp_path, "", f"https://llm.example{path}", body, extra=' "so"\n')
    lines = [line[6:] for line in stream.splitlines() if line.startswith("data: {")]
    assert len(lines) > 1 and any('\\"so\\"\\n' in json.dumps(json.loads(line)) for line in lines)


def test_a_model_keeps_to_the_schema_that_it_is_given(tmp_path):
    step = {
        "properties": {"mood": {"type": "string", "enum": ["calm"]}, "then": {"$ref": "#/$defs/S"}}
    }
    schema = {"$defs": {"S": step}, "properties": {"steps": {"items": {"$ref": "#/$defs/S"}}}}
    body = {"response_format": {"json_schema": {"schema": schema}}}
    reply = json.loads(invented(tmp_path, "", "https://llm.example/chat/completions", body))
    assert json.loads(reply["choices"][0]["message"]["content"])["steps"][0]["mood"] == "calm"


def test_graphql_gets_every_field_that_it_asks_for(tmp_path):
    source = "axios.post(url).then((r) => r.data.data.top.map((film) => film.year + 1))"
    query = 'query Top($n: Int) { top: films(first: $n, by: "a{b") { year cast { name } } }'
    reply = json.loads(invented(tmp_path, source, "https://films.example/", {"query": query}))
    assert reply["data"]["top"][0] == {"year": 2020, "cast": {"name": "sample text"}}


@pytest.mark.parametrize(
    ("source", "suffix", "expected"),
    [
        (
            "request(url, (e, r, body) => xml2js.parseString(body, (e, x) => x.feed.entry[0].$.lang))",
            ".js",
            '<feed><entry lang="en">',
        ),
        (
            "BeautifulSoup(requests.get(url).text).find('ul', class_='menu').select('li > b')[1].text",
            ".py",
            '<ul class="menu"><li><b>sample text</b></li><li>',
        ),
        (
            "require('rss-parser')().parseURL('https://a.example/feed').items[0]",
            ".js",
            "<item><title>",
        ),
        (
            "interface Row { dry: boolean; mm: number }\naxios.get(url).then((r) => [r.data.dry, r.data.mm])",
            ".ts",
            '{"dry": true, "mm": 12}',
        ),
    ],
)
def test_the_format_is_the_one_that_is_read(tmp_path, source, suffix, expected):
    assert expected in invented(tmp_path, source, "https://a.example/feed", suffix=suffix)
