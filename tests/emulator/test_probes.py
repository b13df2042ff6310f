"""Which of a skill's lines ran, through both hosts."""

import pytest

from skillsleuth.model.scenario import Scenario
from tests.support.skills import OPEN, transport_for, write_skill

NODE = """\
    const words = require('./words.js');
    exports.handler = async (event) => {
      if (event.request.type === 'LaunchRequest')
        return words.say('Hello'); // opened
      return words.say(event.never ? 'No' : 'Off we go'); // went
    };
    function idle() {
      return 1; // never
    }
"""
NODE_WORDS = """\
    exports.say = (text) => ({
      response: { outputSpeech: { type: 'PlainText', text }, shouldEndSession: false },
    });
"""
PYTHON = """\
    import words
    def handler(event, context):
        if event["request"]["type"] == "LaunchRequest":
            return words.say("Hello")  # opened
        return words.say("No" if "never" in event else "Off we go")  # went
    def idle():
        return 1  # never
"""
PYTHON_WORDS = """\
    def say(text):
        speech = {"type": "PlainText", "text": text}
        return {"response": {"outputSpeech": speech, "shouldEndSession": False}}
"""
COMMON_JS = {"lambda/index.js": NODE, "lambda/words.js": NODE_WORDS}
MODULES = {
    "lambda/package.json": {"type": "module"},
    "lambda/index.js": NODE.replace(
        "const words = require('./words.js')", "import * as words from './words.js'"
    ).replace("exports.", "export const "),
    "lambda/words.js": NODE_WORDS.replace("exports.", "export const "),
}
PYTHONS = {"lambda/lambda_function.py": PYTHON, "lambda/words.py": PYTHON_WORDS}


def labels(skill, trace, places):
    """The comments on the lines of these statements."""
    marks = (trace.marks[place] for place in places)
    lines = ((skill / m.file).read_text().split("\n")[m.line - 1] for m in marks if m.is_statement)
    return {line.split()[-1] for line in lines if "// " in line or "# " in line}


def traced(skill, *dialogue):
    with transport_for(skill) as transport:
        conversation = transport.open(Scenario())
        return [conversation.say(words) for words in dialogue], transport.code


@pytest.mark.node
@pytest.mark.parametrize("files", [COMMON_JS, MODULES, PYTHONS], ids=["cjs", "esm", "python"])
def test_each_turn_tells_what_it_ran(tmp_path, files):
    skill = write_skill(tmp_path, files=files)
    turns, trace = traced(skill, OPEN, "go", "go")
    assert [turn.speech for turn in turns] == ["Hello", "Off we go", "Off we go"]
    assert [labels(skill, trace, turn.ran) for turn in turns] == [{"opened"}, {"went"}, {"went"}]
    assert turns[1].ran is turns[2].ran
    missed = set(range(len(trace.marks))) - trace.reached
    assert labels(skill, trace, missed) == {"never"}
    assert [trace.marks[place].is_statement for place in missed].count(False) == 1
    assert trace.reached - turns[0].ran - turns[1].ran, "what ran as it loaded"
