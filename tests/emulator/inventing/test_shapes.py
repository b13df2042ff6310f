"""Code of many styles gets past its call, on a reply that is invented from how it reads it."""

import re
import textwrap

import pytest

from skillsleuth.model.scenario import Scenario
from tests.emulator.inventing import snippets
from tests.support.skills import intent, model, slot_type, transport_for, write_skill


def _spelt_out(name, body):
    return re.sub(r"\bURL\b", f"'https://service.example/{name}'", body)


def node_skill(bodies, helpers=snippets.NODE_HELPERS):
    functions = (f"async {n}_(city) {{ {_spelt_out(n, body)} }}," for n, body in bodies.items())
    return f"""{helpers}
        const ways = {{ {"".join(functions)} }};
        exports.handler = async (event) =>
          say(await ways[name(event) + '_'](event.request.intent.slots.city.value), true);
    """


def python_skill(bodies, helpers=snippets.PYTHON_HELPERS):
    steps = {n: textwrap.indent(textwrap.dedent(_spelt_out(n, b)), " ") for n, b in bodies.items()}
    functions = "".join(f"def {name}_(city):\n{body}\n" for name, body in steps.items())
    return f"""{textwrap.dedent(helpers)}\n{functions}
def handler(event, context):
    return say(globals()[name(event) + "_"](event["request"]["intent"]["slots"]["city"]["value"]), True)
"""


def words_for(name):
    return name.replace("_", " ")


def turns_of(folder, bodies, **code):
    intents = (intent(name, words_for(name) + " in {city}", city="Town") for name in bodies)
    interaction = model(*intents, types=[slot_type("Town", "Oslo")])
    with transport_for(write_skill(folder, interaction=interaction, **code)) as transport:
        return {
            name: transport.open(Scenario()).say(f"ask paper lantern {words_for(name)} in Oslo")
            for name in bodies
        }


def failures(turns):
    return {
        name: (turn.speech, [fault.message for fault in turn.faults])
        for name, turn in turns.items()
        if not turn.speech.startswith("Got ")
        or re.search(r"undefined|NaN|None|null|object|[{\[]", turn.speech)
        or turn.faults
    }


@pytest.mark.parametrize("language", ["node", "python"])
def test_each_style_gets_past_its_call(tmp_path, language):
    bodies = getattr(snippets, language.upper())
    source = node_skill(bodies) if language == "node" else python_skill(bodies)
    turns = turns_of(tmp_path, bodies, **{language: source})
    assert failures(turns) == {}
    assert all(call.invented for turn in turns.values() for call in turn.calls)
