import json

import pytest

pytestmark = pytest.mark.models

SLOTS = [{"name": "drink", "type": "Drink"}, {"name": "count", "type": "AMAZON.NUMBER"}]
MODEL = {
    "languageModel": {
        "intents": [
            {"name": "OrderIntent", "samples": ["order {count} {drink}"], "slots": SLOTS},
            {"name": "PriceIntent", "samples": ["price of {drink}"], "slots": SLOTS[:1]},
            {"name": "AMAZON.FallbackIntent"},
        ],
        "types": [
            {
                "name": "Drink",
                "values": [{"id": "C", "name": {"value": "coffee", "synonyms": ["joe"]}}],
            }
        ],
    }
}


@pytest.fixture(autouse=True)
def model(tmp_path):
    (tmp_path / "model.json").write_text(json.dumps({"interactionModel": MODEL}))


def test_one_text_is_explained(cli):
    assert cli("match", "model.json", "Order two joe").stdout.splitlines() == [
        "Intent    OrderIntent (1.00)",
        'Slot      count = "2", heard as "two"',
        'Slot      drink = "joe", resolves to coffee (id C)',
        "Resolver  local",
    ]


def test_json_lines_offline(cli, tmp_path, monkeypatch):
    lines = "".join(json.dumps({"text": t}) + "\n" for t in ("order two joe", "fly me to the moon"))
    monkeypatch.setenv("SKILLSLEUTH_CACHE", str(tmp_path / "empty"))
    result = cli("match", "model.json", "--jsonl", "--offline", stdin=lines)
    order, nothing = map(json.loads, result.stdout.splitlines())
    assert (order["intent"], order["slots"]) == ("OrderIntent", {"count": "two", "drink": "joe"})
    assert order["values"] == {"count": ["2"], "drink": ["joe"]}
    assert (nothing["intent"], nothing["slots"]) == (None, {})
    assert "lexical" in nothing["resolver"]


def test_the_slot_being_asked_for_and_the_locale(cli):
    asked = cli("match", "model.json", "mocha", "--slot", "PriceIntent.drink").stdout
    assert "PriceIntent" in asked
    assert 'drink = "mocha"' in asked
    assert "AMAZON.HelpIntent" in cli("match", "model.json", "hilfe", "--locale", "de_de").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.json", "hi"], "absent.json: no such file"),
        (["model.json"], "either the TEXT to match or --jsonl"),
        (["model.json", "hi", "--slot", "drink"], "OrderIntent.drink, PriceIntent.drink"),
        (["model.json", "hi", "--slot", "size"], "no such slot"),
        (["model.json", "hi", "--locale", "german"], "such as en-GB"),
    ],
)
def test_bad_usage_is_explained(cli, arguments, message):
    result = cli("match", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
