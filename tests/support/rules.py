"""Recordings for the rules' tests. What is left unsaid is well-behaved."""

from dataclasses import replace

from skillsleuth.corpora.personas import Persona
from skillsleuth.model.action import twisted
from skillsleuth.model.interaction import Intent, InteractionModel, Slot, SlotType, SlotValue
from skillsleuth.model.recording import Method, Purpose, Recording, Step
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import Platform, PolicyStatus, PrivacyPolicy, Skill
from skillsleuth.model.turn import (
    Fault,
    FaultKind,
    Part,
    Payload,
    Service,
    ServiceCall,
    Source,
    Turn,
)

HELP, STOP, CANCEL = "AMAZON.HelpIntent", "AMAZON.StopIntent", "AMAZON.CancelIntent"
FALLBACK = "AMAZON.FallbackIntent"
EMAIL_PERMISSION = "alexa::profile:email:read"
KIDS = {"category": "CHILDRENS_GAMES", "child_directed": True}
GOOGLE = {"platform": Platform.GOOGLE}
HEALTH = {"category": "HEALTH_AND_FITNESS"}
PERSONA = Persona()
READ_EMAIL = ServiceCall(Service.PROFILE, "GET", "/Profile.email", 200, permission=EMAIL_PERMISSION)
LOOK_UP = ServiceCall(Service.OUTBOUND, "GET", "https://quiz.example/next", 200, to_back_end=True)

MODEL = InteractionModel(
    "pocket trivia",
    (
        Intent(
            "QuizIntent",
            ("give me a question", "a question about {topic}"),
            (Slot("topic", "Topic"),),
        ),
        *map(Intent, (HELP, STOP, CANCEL, FALLBACK)),
    ),
    (SlotType("Topic", (SlotValue("rivers"), SlotValue("outer space", synonyms=("planets",)))),),
)
SKILL = Skill(
    id="pocket-trivia",
    name="Pocket Trivia",
    category="KNOWLEDGE_AND_TRIVIA",
    description="Ten quick questions a day.",
    invocation_name="pocket trivia",
    example_phrases=("Alexa, open pocket trivia",),
    child_directed=False,
    model=MODEL,
    manifest_file="skill.json",
    model_file="models/en-US.json",
)


def turn(speech="Ready to play?", *, said="open pocket trivia", ends=False, parts=(), **fields):
    """A turn that stays open, with a reprompt, unless it `ends`."""
    reprompt = fields.pop("reprompt", "" if ends else "Well?")
    response = fields.pop("response", {})
    spoken = [Part(Source.SPEECH, speech), Part(Source.REPROMPT, reprompt)]
    defaults = {
        "should_end_session": ends,
        "payloads": (Payload({"type": "LaunchRequest"}, response),),
    }
    everything = (*(part for part in spoken if part.text), *parts)
    return Turn(said, everything, session_ended=ends, **defaults | fields)


def step(parent, purpose, turn, *, replayed=False, scenario=Scenario()):  # noqa: B008
    return Step(0, parent, turn, purpose, scenario, replayed=replayed)


def tree(*steps, transport="local", **skill):
    return Recording(
        replace(SKILL, **skill),
        tuple(replace(each, id=index) for index, each in enumerate(steps)),
        method=Method(transport),
        persona=PERSONA.traceable(),
        defects=(),
    )


def launch(*arguments, **fields):
    return step(None, Purpose.LAUNCH, turn(*arguments, **fields))


def says(speech="Ready to play?", **skill):
    return tree(launch(speech), **skill)


def shows(source, text, **skill):
    return tree(launch(parts=(Part(source, text),)), **skill)


def plays(encoding, markup='<speak><audio src="https://cdn.example.net/a.mp3"/></speak>'):
    clip = Part(Source.AUDIO, url="https://cdn.example.net/a.mp3", encoding=encoding)
    return tree(launch(parts=(Part(Source.SPEECH, markup=markup), clip)))


def answers(purpose, said, speech, **fields):
    """A launch, and then one reply."""
    return tree(launch(), step(0, purpose, turn(speech, said=said, **fields)))


def calls(*made, log="", **skill):
    return tree(launch(calls=made, log=log), **skill)


def befallen(mishap, speech, **fields):
    """A launch that calls the back end and goes well, and the same again under a mishap."""
    said = twisted("open pocket trivia", mishap)
    return tree(launch(calls=(LOOK_UP,)), launch(speech, said=said, calls=(LOOK_UP,), **fields))


def handles_data(*made, **fields):
    """A skill that gets the user's details from Alexa, and then does something with them."""
    return calls(READ_EMAIL, *made, **fields)


def fails(kind=FaultKind.EXCEPTION, code="KeyError", message="'score'", **fields):
    return tree(launch("", ends=True, faults=(Fault(kind, code, message, **fields),)))


def policy(text, url="https://pockettrivia.org/privacy", **fields):
    return {"privacy_policy": PrivacyPolicy(PolicyStatus.TEXT, url, text, **fields)}


def policy_at(url):
    return {"privacy_policy": PrivacyPolicy(PolicyStatus.UNREACHABLE, url, reason="--no-fetch")}


def named(name, /, **skill):
    return says(invocation_name=name, model=replace(MODEL, invocation_name=name), **skill)


def with_intents(*intents, **skill):
    return says(model=replace(MODEL, intents=MODEL.intents + intents), **skill)


def examples(*phrases, **skill):
    return says(example_phrases=phrases, **skill)


def only(judge, rule, recording):
    return judge.judge(recording, only={rule})


def gaps(verdict):
    return " | ".join(gap.reason for gap in verdict.not_checked)
