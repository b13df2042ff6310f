"""A finding's dialogue as a script for another tool: `ask dialog`, Botium or Bespoken.

Each of them gives a meaning to some punctuation or capitals, such as `.record`, `#bot` and `PAUSE`.
The words may be a skill's own, so they are cut down to what can be spoken.
"""

import json
import re
from collections.abc import Iterator

from skillsleuth.corpora import load
from skillsleuth.model.action import action_of
from skillsleuth.model.dialogue import left_out
from skillsleuth.model.errors import InputError
from skillsleuth.model.finding import Finding
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Source
from skillsleuth.reports.formats import DialogueFormat
from skillsleuth.reports.inert import inert

_SYNTAX = re.compile(r"[!\"#$%&()*+/;<=>?\[\\\]^`{|}~]")
_PHRASE = re.compile(r"\w+(?: \w+)*")


def dialogue_script(script: DialogueFormat, skill: Skill, finding: Finding) -> str:
    if not finding.reproduce:
        raise InputError(f"{finding.fingerprint} is not a fault of the conversation: no dialogue")
    if left_out(finding.reproduce):
        raise InputError(
            f"{finding.fingerprint} is late in a long log: only its last turns are kept"
        )
    if wordless := [said for said in finding.reproduce if not isinstance(action_of(said), str)]:
        raise InputError(f"the dialogue needs {min(wordless)}, which a script of words cannot hold")
    said = [_speakable(words) for words in finding.reproduce]
    write = {
        DialogueFormat.ASK: _ask,
        DialogueFormat.BOTIUM: _botium,
        DialogueFormat.BESPOKEN: _bespoken,
    }[script]
    return "".join(f"{line}\n" for line in write(skill, finding, said))


def _ask(skill: Skill, finding: Finding, said: list[str]) -> Iterator[str]:
    """Without .quit, the ASK CLI would wait for more."""
    replay = {"skillId": skill.id, "locale": skill.locale, "type": "text"}
    yield json.dumps(replay | {"userInput": [*said, ".quit"]}, indent=2)


def _botium(skill: Skill, finding: Finding, said: list[str]) -> Iterator[str]:
    yield _name(finding)
    for words in said:
        yield from ("", "#me", words, "", "#bot")
    if forbidden := _forbidden(finding):
        yield f"!{forbidden.lower()}"


def _bespoken(skill: Skill, finding: Finding, said: list[str]) -> Iterator[str]:
    """JSON strings are YAML strings."""
    yield from ("---", "configuration:", f"  locale: {_yaml(skill.locale)}", "---")
    yield f"- test: {_yaml(_name(finding))}"
    opening = _speakable(f"open {skill.invocation_name or skill.name}")
    steps = ["LaunchRequest" if words == opening else _yaml(words) for words in said]
    yield from (f'- {step}: "*"' for step in steps[:-1])
    if forbidden := _forbidden(finding):
        yield from (f"- {steps[-1]}:", f"  - prompt != {forbidden}")
    else:
        yield f'- {steps[-1]}: "*"'


def _forbidden(finding: Finding) -> str:
    """Words that the last answer must not hold, where the fault is that it holds them."""
    evidence = finding.evidence
    is_about_flow = finding.rule in load.table("rules/conversation")  # its words are only context
    if evidence.source is not Source.SPEECH or not evidence.span or is_about_flow:
        return ""
    start, end = evidence.span
    return max(_PHRASE.findall(evidence.text[start:end]), key=len, default="")


def _name(finding: Finding) -> str:
    return _speakable(f"{finding.rule} {finding.fingerprint}")


def _speakable(words: str) -> str:
    return " ".join(_SYNTAX.sub(" ", inert(words)).lower().split()).lstrip(".,:@'- ") or "hmm"


def _yaml(text: str) -> str:
    return json.dumps(inert(text), ensure_ascii=False)
