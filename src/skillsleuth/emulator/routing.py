"""Who answers a request, the skill or the dialog model, and what follows from the answer."""

from skillsleuth.emulator import connections
from skillsleuth.emulator.dialog import DialogPrompt, completed, next_prompt, slot_text
from skillsleuth.emulator.exchange import Exchange
from skillsleuth.emulator.playback import follow_audio_directives
from skillsleuth.emulator.state import Asking, Dialog, Json
from skillsleuth.emulator.validation import DIALOG_DIRECTIVES
from skillsleuth.files.json_shapes import as_object, as_text
from skillsleuth.language.ssml import Problem, speech_parts
from skillsleuth.model import limits
from skillsleuth.model.interaction import Intent
from skillsleuth.model.turn import Fault, FaultKind, Source

_ASKING = {
    "Dialog.ElicitSlot": Asking.SLOT,
    "Dialog.ConfirmSlot": Asking.SLOT_CONFIRMATION,
    "Dialog.ConfirmIntent": Asking.INTENT_CONFIRMATION,
}
_NOT_EMULATED = ("Connections.SendRequest", "Connections.StartConnection", "Dialog.DelegateRequest")


def route_intent(exchange: Exchange, current: Json, *, continuing: bool = False) -> None:
    """`current` is the intent in the request format; `continuing` means its dialog has begun."""
    exchange.intent = current["name"]
    heard = {name: slot_text(slot) for name, slot in current.get("slots", {}).items()}
    exchange.slots = {name: text for name, text in heard.items() if text}
    send(exchange, _intent_request(exchange, current, continuing))


def send(exchange: Exchange, request: Json | None) -> None:
    """Call the skill, and again each time that a delegated dialog comes back to it."""
    for _ in range(limits.MAX_HANDOVERS):
        if request is None:
            return
        request = _follow(exchange, request)
    if request is not None:
        exchange.refuse(Problem("dialog-loop", "Dialog.Delegate passes the turn round for ever"))


def ask(exchange: Exchange, prompt: DialogPrompt) -> None:
    variations = prompt.variations or ("",)
    text = variations[exchange.user.seed % len(variations)]
    is_ssml = text.lstrip().startswith("<speak")
    exchange.parts += speech_parts(text, Source.SPEECH, is_ssml=is_ssml)
    exchange.should_end_session = False
    exchange.update_session(dialog=prompt.dialog)


def _definition(exchange: Exchange, name: str) -> Intent:
    return exchange.deployment.model.intent(name) or Intent(name)


def _intent_request(exchange: Exchange, current: Json, continuing: bool) -> Json | None:
    intent = _definition(exchange, current["name"])
    if intent.auto_delegate:
        return _delegate(exchange, intent, current)
    request = {"type": "IntentRequest", "intent": current}
    if intent.has_dialog or continuing:
        request["dialogState"] = "IN_PROGRESS" if continuing else "STARTED"
    return request


def _delegate(exchange: Exchange, intent: Intent, current: Json) -> Json | None:
    """Ask the user the next question, or else give the request that completes the dialog."""
    if prompt := next_prompt(intent, current, exchange.user.now.date()):
        ask(exchange, prompt)
        return None
    return {"type": "IntentRequest", "intent": current, "dialogState": "COMPLETED"}


def _follow(exchange: Exchange, request: Json) -> Json | None:
    """The next request of this turn, if the response leads to one."""
    response = exchange.call(request)
    if response is None:
        return None
    if directive := response.directive(*DIALOG_DIRECTIVES):
        return _follow_dialog(exchange, request, directive)
    handover = response.directive(*_NOT_EMULATED)
    if handover and not connections.hand_over(exchange, handover):
        gap = f"a {handover['type']} directive, which is not emulated"
        exchange.faults.append(Fault(FaultKind.UNSUPPORTED, "directive", gap, excuse=gap))
    if handover or response.should_end_session is not False:
        exchange.close_session()
    follow_audio_directives(exchange, response)
    return None


def _follow_dialog(exchange: Exchange, request: Json, directive: Json) -> Json | None:
    updated = as_object(directive.get("updatedIntent")) or request["intent"]
    intent = _definition(exchange, as_text(updated["name"]))
    current = completed(intent, updated)
    if directive["type"] in _ASKING:
        slot = as_text(directive.get("slotToElicit") or directive.get("slotToConfirm"))
        exchange.should_end_session = False
        exchange.update_session(dialog=Dialog(current, _ASKING[directive["type"]], slot))
        return None
    if intent.name != request.get("intent", {}).get("name"):
        return _intent_request(exchange, current, continuing=False)
    following = _delegate(exchange, intent, current)
    if following and request.get("dialogState") == "COMPLETED":
        problem = Problem("dialog-completed", "Dialog.Delegate after the dialog was completed")
        exchange.refuse(problem)
        return None
    return following
