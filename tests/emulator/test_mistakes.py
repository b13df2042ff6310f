"""A gap excuses missing data, and never a misspelt name."""

import pytest

from skillsleuth.model.scenario import Scenario
from tests.support.skills import transport_for, write_skill
from tests.support.steps import IN_NODE, IN_PYTHON, NUMBERED

# Each step runs after a blocked call. With it, what was meant; None if the call excuses it.
NODE = {
    "say(speach);": "",
    "tale.title = 'Moth'; tale = {}; fixed = 2;": "",
    "shelf.tales.fliter(Boolean);": "filter",
    "shelf.tlaes\n  .length;": "tales",
    "const first = shelf.talles;\n  first.length;": "tales",
    "say(summary);": None,
    "tale.chapters.map(say);": None,
    "tale.content.length;": None,
    "tale.titles.length;": None,
    "tale.json();": None,
}
PYTHON = {
    "say(speach)": "",
    "json.lods('1')": "",
    "name(evnt=1)": "",
    "shelf['tlaes']": "tales",
    "'Moth'.lowr()": "lower",
    "say(reply)": None,
    "say(**tale)": None,
    "tale['titles']": None,
    "tale.get('chapter').strip()": None,
}
IN = {
    "node": """
const fixed = 1, shelf = {{ tales: [], title: '' }};
exports.handler = async (event) => {{
  if (name(event) !== 'Step') return;
  let tale = {{}};
  try {{ tale = await fetch('https://tales.invalid/'); summary = tale.title; }} catch {{}}
  switch (Number({which})) {{
{steps}
  }}
  return say(shelf.tales, event.context);
}};""",
    "python": """
import json, urllib.request
shelf = {{'tales': [], 'title': ''}}
def handler(event, context):
    if name(event) != 'Step': return
    global reply
    tale = {{}}
    try: reply = urllib.request.urlopen('https://tales.invalid/'); tale['title']
    except OSError: pass
    which = {which}
{steps}""",
}


@pytest.mark.node
@pytest.mark.parametrize(
    ("runtime", "cases", "which", "step"),
    [
        ("node", NODE, IN_NODE, "case {}: {{\n{} }}"),
        ("python", PYTHON, IN_PYTHON, "    if which == {}: {}"),
    ],
    ids=["node", "python"],
)
def test_a_blocked_call_excuses_no_mistake(tmp_path, runtime, cases, which, step):
    steps = "\n".join(step.format(*case) for case in enumerate(cases))
    source = IN[runtime].format(which=which, steps=steps)
    skill = write_skill(tmp_path, invents=False, **{runtime: source}, interaction=NUMBERED)
    with transport_for(skill) as transport:
        device = transport.open(Scenario())
        turns = [device.say(f"ask paper lantern to step {n}") for n in range(len(cases))]
    for (code, meant), turn in zip(cases.items(), turns, strict=True):
        fault = turn.faults[-1]
        assert fault.is_failure and bool(fault.excuse) == (meant is None), code
        assert not meant or f"did you mean {meant}," in fault.message
        lines = (skill / fault.location.file).read_text().split("\n")
        assert code.partition("\n")[0] in lines[fault.location.line - 1]
