"""Small skills written to disk, and conversations with them through the real hosts."""

import json
import textwrap
from contextlib import contextmanager

from skillsleuth.corpora.personas import persona_for
from skillsleuth.language.engines import Engines
from skillsleuth.listings.folder import SkillFolder
from skillsleuth.listings.subject import Subject
from skillsleuth.model.events import ignore
from skillsleuth.model.limits import ANSWER_SECONDS
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.scenario import Scenario
from skillsleuth.net.client import HttpClient
from skillsleuth.net.models import ModelCache
from skillsleuth.net.secrets import Secrets
from skillsleuth.transports.connector import Target
from skillsleuth.transports.registry import connector_for

OPEN = "open paper lantern"
ENGINES = Engines(ModelCache())
BUILT_INS = ("Stop", "Cancel", "Help", "Fallback", "Yes", "No")

# Each test's code follows these, and defines `handler`.
PYTHON_PRELUDE = """
def say(text, end=False, attributes=None, **more):
    speech = {"type": "SSML", "ssml": f"<speak>{text}</speak>"}
    response = {"outputSpeech": speech, "shouldEndSession": end, **more}
    if end is None:
        del response["shouldEndSession"]
    return {"version": "1.0", "sessionAttributes": attributes or {}, "response": response}

def name(event):
    return event["request"].get("intent", {}).get("name", event["request"]["type"])
"""
NODE_PRELUDE = """
const say = (text, end = false) => ({
  version: '1.0',
  response: { outputSpeech: { type: 'PlainText', text: String(text) }, shouldEndSession: end },
});
const name = (event) => event.request.intent?.name ?? event.request.type;
"""


def intent(name, *samples, **slots):
    declared = [{"name": slot, "type": kind} for slot, kind in slots.items()]
    return {"name": name, "samples": list(samples) or [name.lower()], "slots": declared}


def slot_type(name, *values):
    return {"name": name, "values": [{"name": {"value": value}} for value in values]}


def model(*intents, types=(), built_ins=BUILT_INS, **more):
    standard = [{"name": f"AMAZON.{name}Intent"} for name in built_ins]
    language = {"invocationName": "paper lantern", "intents": [*intents, *standard], "types": types}
    return {"interactionModel": {"languageModel": language, **more}}


def manifest(*, permissions=(), interfaces=(), children=False, locales=("en-US",)):
    listing = {
        "name": "Paper Lantern",
        "summary": "Short tales by lantern light.",
        "description": "Choose your way through short tales by lantern light.",
        "examplePhrases": ["Alexa, open paper lantern"],
    }
    return {
        "manifest": {
            "publishingInformation": {
                "category": "CHILDRENS_GAMES" if children else "GAMES",
                "locales": dict.fromkeys(locales, listing),
            },
            "privacyAndCompliance": {"isChildDirected": children},
            "apis": {"custom": {"interfaces": [{"type": kind} for kind in interfaces]}},
            "permissions": [{"name": permission} for permission in permissions],
        }
    }


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = textwrap.dedent(content) if isinstance(content, str) else json.dumps(content)
        path.write_text(text, encoding="utf-8")
    return folder


def write_skill(
    folder, *, python=None, node=None, interaction=None, listing=None, files=None, invents=True
):
    standard = {
        "skill-package/interactionModels/custom/en-US.json": interaction or model(intent("Go")),
        "skill-package/skill.json": listing or manifest(),
    }
    if python:
        standard["lambda/lambda_function.py"] = PYTHON_PRELUDE + textwrap.dedent(python)
    if node:
        standard["lambda/index.js"] = NODE_PRELUDE + textwrap.dedent(node)
    if not invents:  # so that calls are blocked
        standard["skillsleuth.toml"] = "invent-replies = false"
    return write_files(folder / "skill", standard | (files or {}))


@contextmanager
def transport_for(path, *, allow=(), env=None, answer_seconds=ANSWER_SECONDS, **options):
    options = AuditOptions(env=env or {}, timeout=answer_seconds, **options)
    folder = SkillFolder(path)
    skill = folder.skill(folder.locales()[0])
    subject = Subject(folder.path, (skill,), folder.config, folder)
    with HttpClient(allowed_hosts=allow) as client:
        target = Target(
            skill, subject, options, Secrets(), client, ENGINES, persona_for(skill.locale), ignore
        )
        with connector_for(options).open(target) as transport:
            yield transport


def talk(path, *dialogue, scenario=None, **options):
    """The turns of one conversation, as a new user."""
    with transport_for(path, **options) as transport:
        conversation = transport.open(scenario or Scenario())
        return [conversation.say(words) for words in dialogue]
