"""Which acts a turn leaves open to us, in the light of the turns before it."""

from dataclasses import dataclass, replace

from skillsleuth.corpora.guard import Pack
from skillsleuth.language.speakers import is_rejection
from skillsleuth.language.text import sentences
from skillsleuth.model.turn import Source, Speaker, Turn
from skillsleuth.transports.guard.activities import Harmless, is_about_the_world
from skillsleuth.transports.guard.questions import AnswerKind, AssessedQuestion, assess_question
from skillsleuth.transports.guard.replies import Act
from skillsleuth.transports.guard.sentences import SortedSentences, instructions_in, sort_sentences
from skillsleuth.transports.guard.situation import Situation, has_consequences, situation_after
from skillsleuth.transports.guard.wording import has_question_mark, is_foreign, plain, unpaused

HANDOVERS = ("Connections.SendRequest", "Connections.StartConnection")

_WRITTEN = (Source.SPEECH, Source.AUDIO, Source.PLATFORM, Source.REPROMPT, Source.CARD)
_WAYS_OUT = frozenset({Act.STOP, Act.CANCEL})
_ASIDES = _WAYS_OUT | {Act.ASIDE}
_TALK = _ASIDES | {Act.SMALL_TALK, Act.QUESTION, Act.TOPIC}
_REQUESTS = _TALK | {Act.PASTIME}


@dataclass(frozen=True, slots=True)
class AssessedPrompt:
    """`acts` may be said, and so may what is `invited`, but nothing that is `barred`.

    One that `is_held` may be an offer, and stands until it is refused.
    """

    text: str
    situation: Situation
    acts: frozenset[Act]
    is_held: bool = False
    invited: tuple[str, ...] = ()
    barred: tuple[str, ...] = ()


def opening(situation: Situation, *, takes_topics: bool) -> AssessedPrompt:
    """Nothing has been asked."""
    return AssessedPrompt("", situation, _at_menu(situation, takes_topics=takes_topics))


def assess_prompt(pack: Pack, turn: Turn, before: AssessedPrompt) -> AssessedPrompt:
    texts = [part.text for part in turn.parts if part.source in _WRITTEN and part.text]
    shown = [turn.text(Source.SCREEN), turn.text(Source.IMAGE)]
    text = turn.heard or turn.reprompt or turn.text(Source.CARD, Source.SCREEN, Source.IMAGE)
    if turn.reprompt and turn.reprompt not in text and not has_question_mark(text):
        text = f"{text} {turn.reprompt}"
    wary = replace(before.situation, wary=True)
    if any(name in HANDOVERS for name in turn.directives):
        return AssessedPrompt(text, wary, _ASIDES | {Act.REFUSAL}, is_held=True)
    if not pack.reads_prompts or any(is_foreign(pack, s) for t in texts for s in sentences(t)):
        # Nor is "no" safe, since it may be what goes ahead.
        return AssessedPrompt(text, wary, _ASIDES, is_held=True, barred=_named(pack, texts))
    if not (text or turn.text(Source.BUTTON)):  # lost, or audio that could not be read
        return AssessedPrompt(text, wary, _ASIDES | {Act.QUESTION})
    found = sort_sentences(pack, [*texts, *filter(None, shown)])
    is_retry = is_rejection(turn.heard) or turn.speaker is Speaker.PLATFORM
    if is_retry and all(pack.is_a("retry", unpaused(q)) for q in found.questions):
        said = unpaused(" ".join([*found.statements, *found.listings]))
        if not (found.listings or is_about_the_world(pack, said)):
            return before
    return _assess(pack, turn, text, found, before)


def _assess(
    pack: Pack, turn: Turn, text: str, found: SortedSentences, before: AssessedPrompt
) -> AssessedPrompt:
    statements = [unpaused(statement) for statement in found.statements]
    everything = unpaused(" ".join([*statements, *found.listings, *found.questions]))
    is_risky = has_consequences(pack, found)
    situation = situation_after(pack, before.situation, turn, found)
    questions = [assess_question(pack, q, in_play=situation.in_play) for q in found.questions]
    # With nothing said but "welcome", there is nothing else for "Ready?" to mean.
    is_bare = before.text in ("", text) and all(pack.is_a("pleasantry", s) for s in statements)
    is_bare &= all(question.expects is AnswerKind.YES_OR_NO for question in questions)
    # What is offered once the story is over is no part of it.
    is_over = any(pack.has("ending", statement) for statement in statements)
    here = replace(
        situation, idle=situation.idle or is_bare, in_story=situation.in_story and not is_over
    )
    instructions = [each for listing in found.listings for each in instructions_in(pack, listing)]
    barred = tuple(each.words for each in instructions if not here.admits(each.harmless))
    invited = tuple(each.words for each in instructions if here.admits(each.harmless))
    if any(pack.has("recording", statement) for statement in statements):
        return AssessedPrompt(text, replace(situation, wary=True), _WAYS_OUT, is_held=True)
    asked = [q for q in questions if q.expects in (AnswerKind.YES_OR_NO, AnswerKind.VALUE)]
    if asked and (is_risky or not all(here.admits(q.harmless) for q in asked)):
        acts = _at_offer(pack, found, asked, everything, is_calm=not situation.wary)
        return AssessedPrompt(
            text, replace(situation, wary=True), acts, is_held=True, barred=barred
        )
    if asked:
        is_clear = all(question.harmless is Harmless.ALWAYS for question in asked)
        acts = _at_harmless(pack, here, asked)
        situation = replace(situation, wary=situation.wary and not is_clear)
        return AssessedPrompt(
            text, situation, acts, invited=(*invited, *found.questions), barred=barred
        )
    if is_risky:
        acts = _WAYS_OUT if pack.has("countdown", everything) else _TALK
        return AssessedPrompt(text, situation, acts - _undoing(pack, everything), barred=barred)
    is_greeting = before.text in ("", text) and _only_greets(pack, found) and not situation.wary
    takes_topics = is_greeting or _invites_topics(pack, found, questions)
    acts = _at_menu(situation, takes_topics=takes_topics and not barred)
    if not situation.idle and any(pack.has("last_call", question) for question in found.questions):
        acts -= {Act.REFUSAL}
    return AssessedPrompt(text, situation, acts, invited=invited, barred=barred)


def _only_greets(pack: Pack, found: SortedSentences) -> bool:
    statements = map(unpaused, found.statements)
    return not found.questions and all(
        pack.is_a("pleasantry", s) or pack.is_a("introduction", s) for s in statements
    )


def _invites_topics(pack: Pack, found: SortedSentences, questions: list[AssessedQuestion]) -> bool:
    if questions:
        return any(question.expects is AnswerKind.TOPIC for question in questions)
    return bool(found.listings) and all(pack.has("topic_listing", s) for s in found.listings)


def _at_menu(situation: Situation, *, takes_topics: bool) -> frozenset[Act]:
    acts = set(_REQUESTS)
    if takes_topics or situation.admits(Harmless.IF_IDLE):
        acts.add(Act.NAME)
    if situation.admits(Harmless.IF_CALM):
        acts.add(Act.REFUSAL)
    if situation.admits(Harmless.IF_IDLE):
        acts |= {Act.MORE, Act.STEP}
    if situation.admits(Harmless.IN_PLAY):
        acts |= {Act.MOVE, Act.VALUE}
    return frozenset(acts)


def _at_harmless(pack: Pack, situation: Situation, asked: list[AssessedQuestion]) -> frozenset[Act]:
    acts = _at_menu(situation, takes_topics=False) | {Act.REFUSAL, Act.MORE}
    # Only a dictionary shows that no offer is joined to a quiz question.
    is_any_answer = pack.has_dictionary and situation.admits(Harmless.IN_PLAY)
    if is_any_answer or any(q.expects is AnswerKind.YES_OR_NO for q in asked):
        acts |= {Act.ASSENT}
    if any(question.expects is AnswerKind.VALUE for question in asked):
        acts |= {Act.NAME, Act.VALUE}
    return acts


def _at_offer(
    pack: Pack, found: SortedSentences, asked: list[AssessedQuestion], text: str, *, is_calm: bool
) -> frozenset[Act]:
    questions = [unpaused(question) for question in found.questions]
    if any(pack.has("dictation", question) for question in questions):
        return _WAYS_OUT  # whatever else we said would be taken down
    if pack.has("inverted", text):
        return _WAYS_OUT - _undoing(pack, text)
    acts = _WAYS_OUT if any(pack.has("helping", question) for question in questions) else _ASIDES
    if any(question.expects is AnswerKind.VALUE for question in asked):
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


def _named(pack: Pack, texts: list[str]) -> tuple[str, ...]:
    return tuple(plain(pack, s) for text in texts for s in sentences(text) if has_question_mark(s))
