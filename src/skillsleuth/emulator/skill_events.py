"""What the user does to the skill in the Alexa app, which it may have subscribed to."""

from skillsleuth.emulator.exchange import Exchange
from skillsleuth.emulator.identity import access_token
from skillsleuth.emulator.state import Json, User
from skillsleuth.model.action import Gesture, GestureKind
from skillsleuth.model.scenario import Consent
from skillsleuth.model.skill import Skill

_RENEWED = Gesture(GestureKind.EVENT, "the skill is disabled and enabled again")
_GRANTED = Gesture(GestureKind.EVENT, "permissions are granted in the app")
_LINKED = Gesture(GestureKind.EVENT, "the account is linked in the app")
# By the manifest's name for each: what sets it off, and its request's type.
_EVENTS = {
    "SKILL_DISABLED": (_RENEWED, "SkillDisabled"),
    "SKILL_ENABLED": (_RENEWED, "SkillEnabled"),
    "SKILL_PERMISSION_ACCEPTED": (_GRANTED, "SkillPermissionAccepted"),
    "SKILL_PERMISSION_CHANGED": (_GRANTED, "SkillPermissionChanged"),
    "SKILL_PROACTIVE_SUBSCRIPTION_CHANGED": (_GRANTED, "ProactiveSubscriptionChanged"),
    "SKILL_ACCOUNT_LINKED": (_LINKED, "SkillAccountLinked"),
}


def app_gestures(skill: Skill, user: User) -> list[Gesture]:
    """Only what fits the user, whom the event does not change."""
    if not skill.events or user.session or user.offer or user.player:
        return []
    fits = {
        _RENEWED: True,
        _GRANTED: bool(skill.permissions) and user.scenario.consent is not Consent.DENIED,
        _LINKED: user.scenario.link.is_invented,
    }
    subscribed = {gesture for name, (gesture, _) in _EVENTS.items() if name in skill.events}
    return [gesture for gesture, fitting in fits.items() if fitting and gesture in subscribed]


def use_app(exchange: Exchange, gesture: Gesture) -> None:
    now = f"{exchange.user.now:%Y-%m-%dT%H:%M:%SZ}"
    for name, (cause, kind) in _EVENTS.items():
        if cause == gesture and name in exchange.deployment.envelopes.skill.events:
            request = {"type": f"AlexaSkillEvent.{kind}", **_body(exchange, kind)}
            exchange.call(request | {"eventCreationTime": now, "eventPublishingTime": now})


def _body(exchange: Exchange, kind: str) -> Json:
    envelopes = exchange.deployment.envelopes
    accepted = {"acceptedPermissions": [{"scope": name} for name in envelopes.skill.permissions]}
    token = access_token(exchange.user, envelopes.access_token, envelopes.skill.locale)
    bodies: dict[str, Json] = {
        "SkillDisabled": {"userInformationPersistenceStatus": "PERSISTED"},  # the id is kept
        "SkillPermissionAccepted": accepted,
        "SkillPermissionChanged": accepted,
        "ProactiveSubscriptionChanged": {
            "subscriptions": [{"eventName": "AMAZON.MessageAlert.Activated"}]
        },
        "SkillAccountLinked": {"accessToken": token},
    }
    return {"body": bodies[kind]} if kind in bodies else {}
