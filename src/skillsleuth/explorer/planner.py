"""What is worth saying at a node."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from skillsleuth.corpora.builtins import intent_wordings, invocation_phrases
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.corpora.questions import section
from skillsleuth.explorer.moves import GUESS, Cost, Move
from skillsleuth.explorer.questions.understanding import QuestionType
from skillsleuth.explorer.tree import Node
from skillsleuth.explorer.vocabulary import Vocabulary
from skillsleuth.language.invitations import yes_and_no
from skillsleuth.language.text import sentences, spoken_form
from skillsleuth.model.action import Wordless, spelled
from skillsleuth.model.project import ScriptedReply
from skillsleuth.model.recording import Purpose
from skillsleuth.model.skill import Platform, Skill

NONSENSE = "the purple walrus hums seven spreadsheets at the lullaby factory"
GREETING = "hello"

_SILENCE, _AUDIO_ENDS = spelled(Wordless.SILENCE), spelled(Wordless.AUDIO_ENDS)
_GUESSES = 16
_OFFERS_CHOICES = (QuestionType.SELECTION, QuestionType.MIXED)
# What most skills take, for when there is no model to say which this one does.
_COMMON_INTENTS = ("Yes", "No", "Repeat", "Next", "StartOver")
_PLAYER_INTENTS = ("Pause", "Next", "Previous", "Resume", "StartOver")
_QUOTED = re.compile(r"[\"“„«「『]([^\"“”„«»「」『』\n]{3,80})[\"”“»」』]")


class Planner:
    """Without a `vocabulary` it has only the listing and the skill's own words to go on."""

    def __init__(
        self, skill: Skill, vocabulary: Vocabulary | None, scripted: Sequence[ScriptedReply]
    ) -> None:
        self.vocabulary = vocabulary
        self.skill = skill
        self._scripted = scripted
        self._is_chat = skill.platform is Platform.CHAT
        self._phrases = invocation_phrases(skill.locale)
        self._wording = section("requests", skill.locale)
        self._name = spoken_form(skill.invocation_name)
        self._answers: dict[Node, list[Move]] = {}

    @property
    def launch(self) -> str:
        if self._is_chat:
            return GREETING
        return self._phrases.launch[0].format(name=self.skill.invocation_name)

    @cached_property
    def examples(self) -> list[str]:
        """The example phrases that would reach the skill at all."""
        return [p for p in self.skill.example_phrases if self._name in spoken_form(p)]

    def example_moves(self) -> Iterator[Move]:
        """A chatbot has no name to be asked by."""
        examples = () if self._is_chat else self.examples
        return (Move(phrase, Purpose.EXAMPLE, Cost.HELP, phrase) for phrase in examples)

    def openings(self, node: Node, requests: Iterable[Move] = ()) -> Iterator[Move]:
        """Ways to begin a session, as a new user or a returning one."""
        yield Move(
            self.launch, Purpose.LAUNCH, Cost.RETURN if node.parent else Cost.ANSWER, "launch"
        )
        if not self._is_chat:
            asked = (*requests, self._built_in("Help", Purpose.HELP, Cost.INTENT))
            yield from map(self.by_name, asked)

    def by_name(self, request: Move) -> Move:
        purpose = Purpose.ONE_SHOT if request.purpose is Purpose.INTENT else request.purpose
        words = self.one_shot(request.words)
        return replace(request, words=words, purpose=purpose, cost=request.cost + 0.5)

    def player_commands(self) -> Iterator[Move]:
        yield Move(_AUDIO_ENDS, Purpose.INTENT, Cost.RETURN, _AUDIO_ENDS, 3)
        yield from (self._built_in(name, Purpose.INTENT, Cost.INTENT) for name in _PLAYER_INTENTS)

    def answers(self, node: Node) -> list[Move]:
        """The replies that the node's question invites, best first."""
        if node not in self._answers:
            self._answers[node] = _distinct(self._find_answers(node))
        return self._answers[node]

    def exits(self) -> Iterator[Move]:
        yield self._built_in("Help", Purpose.HELP, Cost.HELP)
        yield self._built_in("Stop", Purpose.STOP, Cost.PROBE)
        yield self._built_in("Cancel", Purpose.CANCEL, Cost.PROBE)

    def probes(self) -> Iterator[Move]:
        yield from self.exits()
        yield Move(NONSENSE, Purpose.NONSENSE, Cost.PROBE, NONSENSE, 2)
        if not self._is_chat:
            yield Move(_SILENCE, Purpose.SILENCE, Cost.PROBE, _SILENCE, 2)

    def requests(self, *, by_name: bool = False) -> list[Move]:
        """What the skill understands, whether or not it has asked for it."""
        if self.vocabulary or by_name:
            return self._requests
        common = (self._built_in(name, Purpose.INTENT, Cost.VALUE) for name in _COMMON_INTENTS)
        unasked = self._wording.get("common", ())
        guesses = (Move(text, Purpose.INTENT, Cost.RELAUNCH, text, 1) for text in unasked)
        return [*self._requests, *common, *guesses]

    def phrase(self, value: str) -> str:
        return self.vocabulary.phrase(value) if self.vocabulary else value

    def one_shot(self, request: str) -> str:
        """The request as the first words of a session."""
        if self._is_chat:
            return request
        forms = self._wording.get("one_shot", {})
        fitting = (form for form, opening in forms.items() if re.match(opening, request, re.I))
        template: str = next(fitting, self._phrases.one_shot[0])
        return template.format(name=self.skill.invocation_name, request=request)

    @cached_property
    def _requests(self) -> list[Move]:
        listed = [*self.skill.example_phrases, *_QUOTED.findall(self.skill.description)[:20]]
        texts = filter(None, map(self._request_in, listed))
        moves = [Move(text, Purpose.INTENT, Cost.INTENT, text, 2, is_basic=True) for text in texts]
        return _distinct(self.vocabulary.moves + moves if self.vocabulary else moves)

    def _request_in(self, phrase: str) -> str:
        """ "Alexa, ask X for a tip" holds the request "a tip"."""
        spoken = spoken_form(phrase)
        if self._name in spoken:
            rest = spoken.partition(self._name)[2].strip()
            # Japanese joins the verb on after the name.
            forms = (*self._phrases.launch, *self._phrases.one_shot)
            tails = (form.partition("{name}")[2].partition("{request}")[0] for form in forms)
            verb = max((tail for tail in tails if rest.startswith(tail)), key=len, default="")
            request = rest.removeprefix(verb).strip()
            return re.sub(self._wording.get("connecting", "^"), "", request)
        first, _, rest = spoken.partition(" ")
        return rest if first in self._phrases.wake_words else spoken

    def _find_answers(self, node: Node) -> Iterator[Move]:
        turn = node.seen
        prompt = f"{turn.heard} {turn.reprompt}".lower()
        for script in self._scripted:
            if script.when.lower() in prompt:
                yield Move(script.say, Purpose.ANSWER, Cost.SCRIPTED, script.say)
        for gesture in turn.gestures:
            yield Move(gesture, Purpose.GESTURE, Cost.HELP, gesture)
        slot_answers = self.vocabulary.slot_answers(turn.eliciting or "") if self.vocabulary else []
        options, guesses = self._replies(node)
        if turn.eliciting and not slot_answers:
            options += yes_and_no(DEFAULT_LANGUAGE)

        def worded(reply: str) -> str:
            return reply if slot_answers else self.phrase(self._translated(reply))

        for rank, reply in enumerate(map(worded, options)):
            yield Move(reply, Purpose.ANSWER, Cost.ANSWER + rank / 50, reply)
        yield from slot_answers
        for rank, reply in enumerate(map(worded, guesses[:_GUESSES])):
            yield Move(reply, Purpose.ANSWER, Cost.GUESS + rank / 10, GUESS, 3)

    def _replies(self, node: Node) -> tuple[list[str], list[str]]:
        """The options that the question names, each of which may lead elsewhere, and guesses."""
        understood = node.understood
        replies = [reply.text for reply in understood.replies]
        options = [reply.text for reply in understood.replies if not reply.is_guess]
        options = options or replies[:1]
        if self.vocabulary:
            named = self.vocabulary.mentioned(_asking_part(node.seen.heard, understood.question))
            known = [reply for reply in replies if self.vocabulary.knows(reply)]
            # Options that the model lists are sure to be understood, and the rest may be prose.
            if known and understood.question_type in _OFFERS_CHOICES:
                options = known + [option for option in options if len(option.split()) <= 3]
            replies += named
            options += node.seen.dynamic_values[:_GUESSES]
        return options, [reply for reply in replies if reply not in options]

    def _translated(self, reply: str) -> str:
        """A skill that asks in English still hears only its own language's yes and no."""
        name = dict(zip(yes_and_no(DEFAULT_LANGUAGE), ("Yes", "No"), strict=True)).get(reply)
        return self._built_in(name, Purpose.ANSWER, 0).words if name else reply

    def _built_in(self, name: str, purpose: Purpose, cost: float) -> Move:
        intent = f"AMAZON.{name}Intent"
        own = intent_wordings(intent, self.skill.locale)
        return Move((own or intent_wordings(intent, DEFAULT_LANGUAGE))[0], purpose, cost, intent, 2)


def _asking_part(speech: str, question: str) -> str:
    """The question and what follows it, since options often come after; else the last sentence."""
    first = next(iter(sentences(question)), "")
    start = speech.find(first) if first else -1
    return speech[start:] if start >= 0 else question or "".join(sentences(speech)[-1:])


def _distinct(moves: Iterable[Move]) -> list[Move]:
    kept: dict[str, Move] = {}
    for move in moves:
        kept.setdefault(move.words.lower(), move)
    return list(kept.values())
