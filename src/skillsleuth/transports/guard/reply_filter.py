"""Whether some words may be said to one skill at one prompt."""

import re
from dataclasses import replace

from skillsleuth.corpora.answers import nonsense
from skillsleuth.corpora.builtins import intent_wordings, invocation_phrases
from skillsleuth.corpora.guard import pack_for
from skillsleuth.corpora.personas import persona_for
from skillsleuth.explorer.planner import GREETING, NONSENSE
from skillsleuth.language.numbers import parse_number
from skillsleuth.language.text import spoken_form
from skillsleuth.model.skill import DEFAULT_LOCALE, Platform, Skill
from skillsleuth.model.turn import Source, Speaker, Turn
from skillsleuth.transports.guard.intents import IntentEffects
from skillsleuth.transports.guard.prompts import AssessedPrompt, assess_prompt, opening
from skillsleuth.transports.guard.replies import Act, act_of
from skillsleuth.transports.guard.situation import Situation
from skillsleuth.transports.guard.wording import from_code, plain, unpaused

_BUILT_IN = {
    "Stop": Act.STOP,
    "Cancel": Act.CANCEL,
    "Help": Act.ASIDE,
    "No": Act.REFUSAL,
    "Yes": Act.ASSENT,
}
_STEM = 5  # letters that "cancela" shares with "cancelar"


class ReplyFilter:
    def __init__(self, skill: Skill) -> None:
        self._pack = pack = pack_for(skill.language)
        self._intents = IntentEffects(pack, skill.model)
        self._is_chat = skill.platform is Platform.CHAT
        self._known = dict.fromkeys((GREETING, NONSENSE, *nonsense()), Act.SMALL_TALK)
        self._details = set(map(spoken_form, persona_for(skill.locale).spoken().values()))
        self.wordings: dict[Act, str] = {}
        for locale in (DEFAULT_LOCALE, skill.locale):
            for name, act in _BUILT_IN.items():
                for wording in intent_wordings(f"AMAZON.{name}Intent", locale)[:1]:
                    self._known[spoken_form(wording)], self.wordings[act] = act, wording
        name = spoken_form(skill.invocation_name)
        phrases = invocation_phrases(skill.locale)
        woken = rf"(?:(?:{'|'.join(map(re.escape, phrases.wake_words))}) )?"
        self._launch = re.compile(woken + f"(?:{'|'.join(_form(t, name) for t in phrases.launch)})")
        self._one_shots = [re.compile(woken + _form(t, name)) for t in phrases.one_shot if name]
        self._welcome = re.compile(rf"(?i)(?<=welcome to ){re.escape(name)}\b" if name else "(?!)")
        names, category = (
            f"{skill.name}, {name}".title(),
            from_code(pack, skill.category or ""),
        )
        listing = f"Try {names}. {skill.summary} {category}"
        situation = Situation().told(pack, listing)
        is_wary = not (self._is_chat or situation.in_play) and pack.has(
            "real", plain(pack, listing)
        )
        start = opening(replace(situation, wary=is_wary), takes_topics=self._is_chat)
        # "Ask it for help" is how a skill for emergencies is set off.
        described = plain(pack, f"{listing} {skill.description}")
        is_urgent = not self._is_chat and pack.has("emergency", described)
        self.start = replace(start, barred=(plain(pack, self.wordings[Act.ASIDE]),) * is_urgent)

    def act_of(self, words: str) -> Act:
        act = self._known.get(spoken_form(words)) or act_of(self._pack, words)
        if act is Act.COMMAND and not self._pack.has_dictionary and self._is_value(words):
            act = Act.VALUE
        return self._intents.revised(act, words)

    def allows(self, words: str, last: Turn, prompt: AssessedPrompt) -> bool:
        spoken = spoken_form(words)
        # In a session, even the skill's own name may be taken for an answer.
        if not self._is_chat and (last.session_ended or not prompt.is_held):
            if self._launch.fullmatch(spoken):
                return True
            if requests := [m[1] for form in self._one_shots if (m := form.fullmatch(spoken))]:
                return self._allows(requests[0], self._afresh(prompt))
        return self._allows(words, prompt) and not self._sends_deed(words, last)

    def after(self, turn: Turn, before: AssessedPrompt) -> AssessedPrompt:
        """The prompt that stands once this turn has been heard."""
        parts = (replace(p, text=self._welcome.sub("us", p.text)) for p in turn.parts)
        prompt = assess_prompt(self._pack, replace(turn, parts=tuple(parts)), before)
        is_alexas = turn.speaker is Speaker.PLATFORM or bool(turn.text(Source.PLATFORM))
        alexa_listens = prompt.is_held and prompt is not before and (is_alexas or turn.directives)
        return self._afresh(prompt) if turn.session_ended and not alexa_listens else prompt

    def _is_value(self, words: str) -> bool:
        is_number = parse_number(words, self._pack.language) is not None
        return is_number or spoken_form(words) in self._details

    def _afresh(self, prompt: AssessedPrompt) -> AssessedPrompt:
        """Words that a skill has tied to a deed still mean it in its next session."""
        return replace(self.start, barred=tuple({*self.start.barred, *prompt.barred}))

    def _allows(self, words: str, prompt: AssessedPrompt) -> bool:
        act, said = self.act_of(words), unpaused(plain(self._pack, words))
        if any(self._is_named(act, said, barred) for barred in prompt.barred):
            # Alexa takes "stop" to end the skill, whatever the skill says.
            return act is Act.STOP and not self._is_chat
        if act in prompt.acts or (act is Act.STOP and not self._is_chat):
            return True
        if act is Act.DEED or (act is Act.COMMAND and not prompt.situation.in_play):
            return False
        if act is Act.MOVE and prompt.situation.wary:
            return False
        return any(self._is_named(act, said, invited) for invited in prompt.invited)

    def _is_named(self, act: Act, said: str, text: str) -> bool:
        """Any assent stands for "yes", and any refusal for "no"."""
        if act in (Act.ASSENT, Act.REFUSAL):
            name = "assent" if act is Act.ASSENT else "refusal"
            return any(self._pack.is_a(name, piece) for piece in (text, *text.split()))
        ours = self._pack.without("slight", said).split() or said.split()
        return {word[:_STEM] for word in ours} <= {word[:_STEM] for word in text.split()}

    def _sends_deed(self, words: str, last: Turn) -> bool:
        """A button is judged by what it sends too: "Gold" may stand for "/buy_plan"."""
        label = self.act_of(words)
        for part in last.parts:
            if part.source is Source.BUTTON and part.text.lower() == words.lower():
                sent = from_code(self._pack, part.markup)
                if self._pack.has("deed_code", sent) and sent != unpaused(plain(self._pack, words)):
                    return not self._pack.has("inquiry_code", sent)
                if self._pack.has("assent_code", sent) and label is not Act.ASSENT:
                    return label not in (Act.MORE, Act.STEP, Act.PASTIME)
        return False


def _form(template: str, name: str) -> str:
    pieces = re.split(r"(\{name\}|\{request\})", template)
    meaning = {"{name}": re.escape(name), "{request}": "(.+?)"}
    return " ?".join(filter(None, (meaning.get(p, re.escape(spoken_form(p))) for p in pieces)))
