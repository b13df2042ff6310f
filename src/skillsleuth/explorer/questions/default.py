"""The default reader: a tagger finds the type and the options, and the pack gives other replies."""

from dataclasses import replace
from functools import cache
from itertools import groupby

from skillsleuth.corpora import packs
from skillsleuth.corpora.personas import Persona, persona_for
from skillsleuth.corpora.questions import TOPIC, WEIGHTS, section
from skillsleuth.explorer.questions.options import Option, find_options
from skillsleuth.explorer.questions.quantities import letter_replies, range_replies, worked_answers
from skillsleuth.explorer.questions.reading import Reading
from skillsleuth.explorer.questions.tagger import Tagger
from skillsleuth.explorer.questions.tokens import Passage, read_passage
from skillsleuth.explorer.questions.topics import topic_replies
from skillsleuth.explorer.questions.understanding import (
    CandidateReply,
    QuestionType,
    Understanding,
    distinct,
)
from skillsleuth.language.cues import as_the_user, cue, folded
from skillsleuth.language.engines import Engines
from skillsleuth.language.invitations import yes_and_no
from skillsleuth.language.speakers import StockReply, attribute_speech

# Replies that the tagger is at least this sure of stay in the order that the skill gave.
SURE = 0.97
# What the skill only reports or offers may have to be put in other words.
REPORTED = 0.8
# Where no option is likely, this many of the rest count as named by the skill.
BEST_OF_THE_DOUBTFUL = 3

_WHY = {
    QuestionType.BINARY: "it ends in a question that invites only yes or no",
    QuestionType.INSTRUCTION: "it tells the user what to say, and asks nothing itself",
    QuestionType.SELECTION: "it asks for one of a closed set of options",
    QuestionType.OPEN: "it asks for a value or a request, and offers no option",
    QuestionType.MIXED: "it asks a question, and gives options or instructions apart from it",
    QuestionType.STATEMENT: "it invites no reply now",
}


@cache
def shipped_tagger() -> Tagger:
    return Tagger.load(WEIGHTS / "tagger.npz")


class DefaultReader:
    """It takes `engines` as every reader does, but uses none, so it works with nothing fetched.

    With the skill's `locale`, the `persona` gives every detail. Without it, a text in another
    language is answered by that language's persona.
    """

    def __init__(
        self, engines: Engines, persona: Persona, locale: str = "", tagger: Tagger | None = None
    ) -> None:
        self._persona = persona
        self._locale = locale
        self._tagger = tagger or shipped_tagger()

    def understand(self, text: str, language: str | None = None) -> Understanding:
        """`language`, a code or a locale, is the one to expect. Any sentence may be in another."""
        locale = language or self._locale
        expected = packs.language_of(locale)
        if expected not in packs.languages(TOPIC):
            expected = packs.DEFAULT_LANGUAGE
        passage = read_passage(text, expected)
        if not any(map(str.isalnum, passage.text)):
            return Understanding(QuestionType.STATEMENT, why=_WHY[QuestionType.STATEMENT])
        tags = self._tagger.tag(passage)
        reading = Reading(passage, tags.types, tags.takes_yes, find_options(passage, tags))
        kind, persona = reading.question_type, self._persona_for(locale or reading.language)
        if attribute_speech(text, expected).stock is StockReply.PAID_OFFER:
            why = "a yes would start one of Amazon's subscriptions"
            refusal = CandidateReply(yes_and_no(reading.language)[-1], why)
            return Understanding(kind, (refusal,), _WHY[kind], reading.asked)
        if kind is QuestionType.STATEMENT:
            return Understanding(kind, _in_case_it_listens(reading, persona), _WHY[kind])
        resorts = _last_resorts(reading, self._locale)
        replies = distinct([*_replies(reading, persona), *resorts], reading.language)
        return Understanding(kind, replies, _WHY[kind], reading.asked, reading.number_range)

    def _persona_for(self, locale: str) -> Persona:
        is_own = self._locale or packs.language_of(locale) == self._persona.language
        return self._persona if is_own else persona_for(locale)


def _in_case_it_listens(reading: Reading, persona: Persona) -> tuple[CandidateReply, ...]:
    """A statement's question is rhetorical as a rule, but the session may be open even so."""
    if reading.asking or any(option.is_likely for option in reading.options):
        found = _replies(reading, persona)
    else:
        found = CandidateReply.each(closing_list(reading.passage), "")
    replies = distinct(found, reading.language)
    return tuple(replace(reply, why="in case the skill is listening") for reply in replies)


def closing_list(passage: Passage) -> list[str]:
    """The clauses after the first of a question with no mark: which suits you, A, B, or C."""
    last = passage.sentences[-1]
    if not (last.tokens and last.tokens[0].is_a("wh") and last.has("or")):
        return []
    runs = groupby(last.tokens, key=lambda token: token.is_a("or") or token.key in (",", "."))
    spans = (list(run) for is_break, run in runs if not is_break)
    clauses = [passage.text[span[0].start : span[-1].end] for span in spans]
    return clauses[1:] if len(clauses) > 2 else []


def _replies(reading: Reading, persona: Persona) -> list[CandidateReply]:
    kind, question, language = reading.question_type, reading.question, reading.language
    likely, commands, doubtful = _offered(reading)
    yes_no = CandidateReply.each(yes_and_no(language), "answers a yes-or-no question")
    if kind is QuestionType.BINARY:
        return yes_no + likely + commands
    # "Pick a number from 1-10" is no sum.
    is_range = reading.number_range and question.has("choose", "tell", "range", "kind")
    worked = worked_answers(question.text, language) if reading.asking and not is_range else []
    values = topic_replies(reading.topic, persona, language)
    values[1:] = _as_guesses(values[1:])
    if kind is QuestionType.OPEN:
        return (worked or values) + likely + commands + _as_guesses(doubtful)
    closed = _closed_set(reading, has_list=len(likely) > 1)
    replies = closed + likely + worked if reading.passage.quiz else worked + closed + likely
    is_rhetorical = kind is QuestionType.STATEMENT and reading.asking and not question.has("wh")
    if reading.takes_yes or is_rhetorical:
        replies += yes_no
    elif reading.wants_value and len(closed + likely) < 2:
        replies += values
    # A list whose every item is in doubt is still a better guess than "help".
    replies += commands + doubtful if replies else doubtful + commands
    # "Do you have a fever or chills?" may want a yes or a no.
    may_be_declined = question.tokens[0].is_a("whether") and not reading.passage.quiz
    return replies + _as_guesses(yes_no) if may_be_declined else replies or values


def _offered(reading: Reading) -> tuple[list[CandidateReply], ...]:
    """The likely options, the commands such as "stop", and the doubtful options; best first."""
    likely, commands, doubtful = [], [], []
    for option in sorted(reading.options, key=_promise, reverse=True):
        reply = CandidateReply(option.text, option.why)
        if option.tokens[0].is_a("quiz"):
            continue  # its labels give the edges
        if option.is_command:
            commands.append(reply)
        elif option.is_likely:
            likely.append(reply)
            doubtful += _rewordings(option)
        else:
            doubtful.append(reply)
    is_told = any(option.is_likely for option in reading.options)
    if is_told and not likely:
        return commands, [], _as_guesses(doubtful)
    named = 0 if likely else BEST_OF_THE_DOUBTFUL
    doubtful[named:] = _as_guesses(doubtful[named:])
    return likely, _as_guesses(commands) if likely or doubtful else commands, doubtful


def _promise(option: Option) -> float:
    return min(option.chance, SURE) * (1 if option.is_verbatim else REPORTED)


def _last_resorts(reading: Reading, locale: str) -> list[CandidateReply]:
    if reading.question_type is QuestionType.BINARY:
        # A skill that asks in another language may still hear only its own yes and no.
        own = yes_and_no(locale) if locale else []
        return CandidateReply.each(own, "in the skill's own language", is_guess=True)
    # A skill that asks "which one" often takes a position, whether or not it says so.
    if not (reading.asking and reading.question.has("choose", "which")):
        return []
    return CandidateReply.each(("1", "2", "3"), "an option's position", is_guess=True)


def _as_guesses(replies: list[CandidateReply]) -> list[CandidateReply]:
    return [replace(reply, is_guess=True) for reply in replies]


def _rewordings(option: Option) -> list[CandidateReply]:
    text, language = option.text, option.sentence.language
    if invocation := cue("invocation", language).match(folded(text)):
        request = as_the_user(folded(text)[invocation.end() :], language)
        return [CandidateReply(request, "without the skill's name")]
    frame = section("patterns", language).get("as_request")
    if frame and option.sentence.has("ask") and option.tokens[0].is_a("article", "more"):
        return [CandidateReply(frame.format(text), "the same, as a request")]
    return []


def _closed_set(reading: Reading, *, has_list: bool) -> list[CandidateReply]:
    if reading.passage.quiz:
        return reading.passage.quiz.replies()
    if reading.number_range:
        replies = range_replies(*reading.number_range)
        # In "under five, five to ten, or over ten" the range is only one of the options.
        return [] if has_list and reading.question_type is QuestionType.SELECTION else replies
    return letter_replies(reading.question.text, reading.language)
