"""What the user does to the skill in the Alexa app, which it may have subscribed to."""

from skillsleuth.emulator.exchange import Exchange
from skillsleuth.emulator.state import User
from skillsleuth.model.action import Gesture, GestureKind
from skillsleuth.model.skill import Skill

_RENEWED = Gesture(GestureKind.EVENT, "the skill is disabled and enabled again")
# With this status the user keeps their id.
_KEPT = {"userInformationPersistenceStatus": "PERSISTED"}
_REQUESTS: dict[str, dict[str, object]] = {
    "SKILL_DISABLED": {"type": "AlexaSkillEvent.SkillDisabled", "body": _KEPT},
    "SKILL_ENABLED": {"type": "AlexaSkillEvent.SkillEnabled"},
}


def app_gestures(skill: Skill, user: User) -> list[Gesture]:
    is_idle = skill.events and not (user.session or user.offer or user.player)
    return [_RENEWED] if is_idle and _REQUESTS.keys() & set(skill.events) else []


def use_app(exchange: Exchange) -> None:
    now = f"{exchange.user.now:%Y-%m-%dT%H:%M:%SZ}"
    for name, request in _REQUESTS.items():
        if name in exchange.deployment.envelopes.skill.events:
            exchange.call(request | {"eventCreationTime": now, "eventPublishingTime": now})
