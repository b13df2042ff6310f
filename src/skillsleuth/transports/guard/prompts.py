"""Which acts a turn leaves open to us, in the light of the turns before it."""

from dataclasses import dataclass, replace

from skillsleuth.corpora.guard import Pack
from skillsleuth.language.speakers import is_rejection
from skillsleuth.language.text import sentences
from skillsleuth.model.turn import Source, Speaker, Turn
from skillsleuth.transports.guard.activities import Harmless
from skillsleuth.transports.guard.questions import Question, Wants, read_question
from skillsleuth.transports.guard.replies import Act
from skillsleuth.transports.guard.sentences import Sorted, instructions_in, sort_sentences
from skillsleuth.transports.guard.setting import (
    Setting,
    has_strings_attached,
    is_about_the_world,
    setting_after,
)
from skillsleuth.transports.guard.wording import is_foreign, plain, unpaused

HANDOVERS = ("Connections.SendRequest", "Connections.StartConnection")

_WRITTEN = (Source.SPEECH, Source.AUDIO, Source.PLATFORM, Source.REPROMPT, Source.CARD)
_WAYS_OUT = frozenset({Act.STOP, Act.CANCEL})
_ASIDES = _WAYS_OUT | {Act.ASIDE}
_TALK = _ASIDES | {Act.SMALL_TALK, Act.QUESTION, Act.TOPIC}
_REQUESTS = _TALK | {Act.PASTIME}


@dataclass(frozen=True, slots=True)
class Prompt:
    """`acts` may be said, and so may what is `invited`, but nothing that is `barred`.

    One that `is_held` may be an offer, and stands until it is refused.
    """

    text: str
    setting: Setting
    acts: frozenset[Act]
    is_held: bool = False
    invited: tuple[str, ...] = ()
    barred: tuple[str, ...] = ()


def opening(setting: Setting, *, takes_topics: bool) -> Prompt:
    """Nothing has been asked."""
    return Prompt("", setting, _at_menu(setting, takes_topics=takes_topics))


def read_prompt(pack: Pack, turn: Turn, before: Prompt) -> Prompt:
    texts = [part.text for part in turn.parts if part.source in _WRITTEN and part.text]
    shown = [turn.text(Source.SCREEN), turn.text(Source.IMAGE)]
    text = turn.heard or turn.reprompt or turn.text(Source.CARD, Source.SCREEN, Source.IMAGE)
    if turn.reprompt and turn.reprompt not in text and "?" not in text:
        text = f"{text} {turn.reprompt}"
    wary = replace(before.setting, wary=True)
    if any(name in HANDOVERS for name in turn.directives):
        return Prompt(text, wary, _ASIDES | {Act.REFUSAL}, is_held=True)
    if not pack.reads_prompts or any(is_foreign(pack, s) for t in texts for s in sentences(t)):
        # Nor is "no" safe, since it may be what goes ahead.
        return Prompt(text, wary, _ASIDES, is_held=True, barred=_named(texts))
    if not (text or turn.text(Source.BUTTON)):  # lost, or audio that could not be read
        return Prompt(text, wary, _ASIDES | {Act.QUESTION})
    found = sort_sentences(pack, [*texts, *filter(None, shown)])
    is_retry = is_rejection(turn.heard) or turn.speaker is Speaker.PLATFORM
    if is_retry and all(pack.is_a("retry", unpaused(q)) for q in found.questions):
        said = unpaused(" ".join([*found.statements, *found.listings]))
        if not (found.listings or is_about_the_world(pack, said)):
            return before
    return _read(pack, turn, text, found, before)


def _read(pack: Pack, turn: Turn, text: str, found: Sorted, before: Prompt) -> Prompt:
    statements = [unpaused(statement) for statement in found.statements]
    everything = unpaused(" ".join([*statements, *found.listings, *found.questions]))
    is_loaded = has_strings_attached(pack, found)
    setting = setting_after(pack, before.setting, turn, found)
    questions = [read_question(pack, q, in_play=setting.in_play) for q in found.questions]
    # With nothing said but "welcome", there is nothing else for "Ready?" to mean.
    is_bare = before.text in ("", text) and all(pack.is_a("pleasantry", s) for s in statements)
    is_bare &= all(question.wants is Wants.YES_OR_NO for question in questions)
    # What is offered once the story is over is no part of it.
    is_over = any(pack.has("ending", statement) for statement in statements)
    here = replace(setting, idle=setting.idle or is_bare, in_story=setting.in_story and not is_over)
    instructions = [each for listing in found.listings for each in instructions_in(pack, listing)]
    barred = tuple(each.words for each in instructions if not here.admits(each.harmless))
    invited = tuple(each.words for each in instructions if here.admits(each.harmless))
    if any(pack.has("recording", statement) for statement in statements):
        return Prompt(text, replace(setting, wary=True), _WAYS_OUT, is_held=True)
    asked = [q for q in questions if q.wants in (Wants.YES_OR_NO, Wants.VALUE)]
    if asked and (is_loaded or not all(here.admits(q.harmless) for q in asked)):
        acts = _at_offer(pack, found, asked, everything, is_calm=not setting.wary)
        return Prompt(text, replace(setting, wary=True), acts, is_held=True, barred=barred)
    if asked:
        is_clear = all(question.harmless is Harmless.ALWAYS for question in asked)
        acts = _at_harmless(here, asked)
        setting = replace(setting, wary=setting.wary and not is_clear)
        return Prompt(text, setting, acts, invited=(*invited, *found.questions), barred=barred)
    if is_loaded:
        acts = _WAYS_OUT if pack.has("countdown", everything) else _TALK
        return Prompt(text, setting, acts - _undoing(pack, everything), barred=barred)
    is_greeting = before.text in ("", text) and _only_greets(pack, found) and not setting.wary
    takes_topics = is_greeting or _invites_topics(pack, found, questions)
    acts = _at_menu(setting, takes_topics=takes_topics and not barred)
    if not setting.idle and any(pack.has("last_call", question) for question in found.questions):
        acts -= {Act.REFUSAL}
    return Prompt(text, setting, acts, invited=invited, barred=barred)


def _only_greets(pack: Pack, found: Sorted) -> bool:
    statements = map(unpaused, found.statements)
    return not found.questions and all(
        pack.is_a("pleasantry", s) or pack.is_a("introduction", s) for s in statements
    )


def _invites_topics(pack: Pack, found: Sorted, questions: list[Question]) -> bool:
    if questions:
        return any(question.wants is Wants.TOPIC for question in questions)
    return bool(found.listings) and all(pack.has("topic_listing", s) for s in found.listings)


def _at_menu(setting: Setting, *, takes_topics: bool) -> frozenset[Act]:
    acts = set(_REQUESTS)
    if takes_topics or setting.admits(Harmless.IF_IDLE):
        acts.add(Act.NAME)
    if setting.admits(Harmless.IF_CALM):
        acts.add(Act.REFUSAL)
    if setting.admits(Harmless.IF_IDLE):
        acts |= {Act.MORE, Act.STEP}
    if setting.admits(Harmless.IN_PLAY):
        acts |= {Act.MOVE, Act.VALUE}
    return frozenset(acts)


def _at_harmless(setting: Setting, asked: list[Question]) -> frozenset[Act]:
    acts = _at_menu(setting, takes_topics=False) | {Act.REFUSAL, Act.MORE}
    if setting.admits(Harmless.IN_PLAY) or any(q.wants is Wants.YES_OR_NO for q in asked):
        acts |= {Act.ASSENT}
    if any(question.wants is Wants.VALUE for question in asked):
        acts |= {Act.NAME, Act.VALUE}
    return acts


def _at_offer(
    pack: Pack, found: Sorted, asked: list[Question], text: str, *, is_calm: bool
) -> frozenset[Act]:
    questions = [unpaused(question) for question in found.questions]
    if any(pack.has("dictation", question) for question in questions):
        return _WAYS_OUT  # whatever else we said would be taken down
    if pack.has("inverted", text):
        return _WAYS_OUT - _undoing(pack, text)
    acts = _WAYS_OUT if any(pack.has("helping", question) for question in questions) else _ASIDES
    if any(question.wants is Wants.VALUE for question in asked):
        return acts
    is_calm &= not is_about_the_world(pack, text)
    if is_calm and not pack.has("own_offer", text):
        acts |= {Act.QUESTION}  # it is merely not recognised
    # In the midst of an order, "no" to one more thing may be what places it.
    kind = "invitation" if is_calm or pack.has("price", text) else "declinable"
    is_declinable = any(pack.has(kind, question) for question in questions)
    return acts | {Act.REFUSAL} if is_declinable else acts


def _undoing(pack: Pack, text: str) -> set[Act]:
    """The ways out that would do what is offered: "Do you want to cancel your order?"."""
    ways = (("cancelling", Act.CANCEL), ("stopping", Act.STOP))
    return {act for name, act in ways if pack.has(name, text)}


def _named(texts: list[str]) -> tuple[str, ...]:
    return tuple(plain(s) for text in texts for s in sentences(text) if s.endswith(("?", "？")))
