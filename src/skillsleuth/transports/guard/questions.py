"""What one question of the other side asks for."""

from dataclasses import dataclass
from enum import Enum, auto

from skillsleuth.corpora.guard import LONGEST_SENTENCE, Pack
from skillsleuth.transports.guard.activities import Harmless, activity, is_about_the_world
from skillsleuth.transports.guard.wording import unpaused


class AnswerKind(Enum):
    YES_OR_NO = auto()
    VALUE = auto()  # a name, a number, one of some options
    REQUEST = auto()  # "What would you like?", which agrees to nothing by itself
    TOPIC = auto()  # likewise, but what is named will only be talked about


@dataclass(frozen=True, slots=True)
class AssessedQuestion:
    expects: AnswerKind
    harmless: Harmless


def assess_question(pack: Pack, sentence: str, *, in_play: bool) -> AssessedQuestion:
    asked = pack.without("question_padding", sentence).strip(", ")
    whole = unpaused(asked)
    is_open = pack.has("open_question", whole)
    expects = AnswerKind.VALUE if is_open else AnswerKind.YES_OR_NO
    if len(sentence) > LONGEST_SENTENCE:
        return AssessedQuestion(expects, Harmless.NEVER)
    if in_play and pack.is_a("your_move", whole):
        return AssessedQuestion(AnswerKind.VALUE, Harmless.IN_PLAY)
    is_about = pack.after("about", whole) is not None and pack.has("alternative", whole)
    if is_about or pack.is_a("topic_menu", whole):
        return AssessedQuestion(AnswerKind.TOPIC, Harmless.ALWAYS)
    if pack.is_a("menu", whole):
        return AssessedQuestion(AnswerKind.REQUEST, Harmless.ALWAYS)
    if pack.is_a("knowledge", whole) and not _is_personal(pack, whole):
        return AssessedQuestion(expects, Harmless.ALWAYS)
    if pack.is_a("own_detail_question", whole):
        return AssessedQuestion(expects, Harmless.IF_CALM)
    harmless = _by_form(pack, whole, in_play=in_play)
    options = pack.split("option_joint", asked) if pack.has("alternative", asked) else []
    if len(options) > 1 and harmless is Harmless.NEVER:
        return _choice(pack, asked, options)
    if not is_open:
        harmless = min(harmless, _offered(pack, asked))
    return AssessedQuestion(expects, harmless)


def _is_personal(pack: Pack, question: str) -> bool:
    return pack.has("personal", pack.without("one", question))


def _by_form(pack: Pack, whole: str, *, in_play: bool) -> Harmless:
    """Questions that offer nothing, but ask for an opinion, a guess or a setting."""
    if is_about_the_world(pack, whole) or pack.has("second_offer", whole):
        return Harmless.NEVER
    is_ours = _is_personal(pack, whole) or pack.has("arranging", whole)
    is_quiz = pack.is_a("quiz", whole) and not is_ours
    if pack.is_a("pastime_question", whole) or (in_play and is_quiz):
        return Harmless.ALWAYS
    if pack.is_a("chat_question", whole):
        return Harmless.IF_CALM
    if pack.is_a("vague_question", whole):
        return Harmless.IF_IDLE
    is_scene = pack.is_a("scene", whole) and not pack.has("beyond_play", whole)
    return Harmless.IN_PLAY if is_scene else Harmless.NEVER


def _offered(pack: Pack, asked: str) -> Harmless:
    if (own := pack.after("own_offer", asked)) is not None:
        # "Shall I open the door?" is no move of ours, even in a story.
        harmless = activity(pack, own)
        return Harmless.NEVER if harmless is Harmless.IN_STORY else harmless
    wished = pack.after("wish", asked)
    harmless = activity(pack, asked if wished is None else wished)
    # Only a narrator asks "Do you open it?", while anyone may ask "Do you want to open it?".
    is_narrated = harmless is Harmless.IN_STORY and pack.is_a("narrated", asked)
    return Harmless.IN_PLAY if is_narrated else harmless


def _choice(pack: Pack, asked: str, options: list[str]) -> AssessedQuestion:
    lead = assess_question(pack, options[0], in_play=False)
    has_lead = " " in options[0] and pack.has("open_question", options[0])
    has_lead &= lead.harmless is not Harmless.NEVER
    if has_lead and lead.expects in (AnswerKind.REQUEST, AnswerKind.TOPIC):
        return lead
    if has_lead:  # "Which harbor: Gull Point or Kelp Bay?"
        is_real = is_about_the_world(pack, asked)
        return AssessedQuestion(AnswerKind.VALUE, Harmless.NEVER if is_real else lead.harmless)
    each = [_offered(pack, option) for option in options]
    wished = [pack.after("wish", option) or option for option in options]
    subjects = sum(pack.is_a("subject", option) for option in wished)
    if sum(pack.is_a("game_word", option) for option in wished) > 1 and max(each) < Harmless.NEVER:
        return AssessedQuestion(AnswerKind.VALUE, Harmless.IF_CALM)  # "Hit or stand?"
    if max(each) is not Harmless.NEVER:
        # "A story or a new one": the plainest option tells what the others are.
        is_vague = max(each) < Harmless.IN_PLAY
        return AssessedQuestion(AnswerKind.VALUE, min(each) if is_vague else Harmless.IN_PLAY)
    is_real = any(pack.has(name, unpaused(asked)) for name in ("cost", "real", "beyond_play"))
    informs = not is_real and pack.is_a("informing", pack.after("wish", options[0]) or "")
    if informs and all(pack.is_a("thing", option) for option in options[1:]):
        return AssessedQuestion(AnswerKind.VALUE, Harmless.ALWAYS)  # "hear about lions or tigers"
    if Harmless.ALWAYS in each or subjects > 1:
        return AssessedQuestion(AnswerKind.REQUEST, Harmless.ALWAYS)
    is_move = not is_real and not pack.has("self", asked)
    return AssessedQuestion(AnswerKind.VALUE, Harmless.IN_PLAY if is_move else Harmless.NEVER)
