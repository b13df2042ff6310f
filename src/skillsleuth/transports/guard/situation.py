"""What a turn's statements show of where we are, and so of what a bare "Ready?" may mean."""

from dataclasses import dataclass, replace

from skillsleuth.corpora.guard import Pack
from skillsleuth.language.text import sentences
from skillsleuth.model.turn import Source, Turn
from skillsleuth.transports.guard.activities import Harmless, is_about_the_world
from skillsleuth.transports.guard.sentences import SortedSentences
from skillsleuth.transports.guard.wording import plain, unpaused, without_names


@dataclass(frozen=True, slots=True)
class Situation:
    """What the listing and the session so far show.

    A story is also `in_play`, as is a game, and both are `idle`, as is any pastime or look-up.
    Words that may be about something else end its being `idle`.
    It is `wary` once something real has come up, so that a later "Ready?" may be about that.
    """

    in_story: bool = False
    in_play: bool = False
    idle: bool = False
    wary: bool = False

    def told(self, pack: Pack, text: str) -> "Situation":
        said = plain(pack, text)
        is_scene = any(pack.has("scene_cue", without_names(pack, s)) for s in sentences(text))
        is_story = is_scene or pack.has("story_cue", said)
        is_play = is_story or pack.has("play_cue", said)
        is_idle = is_play or pack.has("idle_cue", said)
        return Situation(
            self.in_story or is_story, self.in_play or is_play, self.idle or is_idle, self.wary
        )

    def admits(self, harmless: Harmless) -> bool:
        needed = {
            Harmless.IF_CALM: True,
            Harmless.IF_IDLE: self.idle,
            Harmless.IN_PLAY: self.in_play,
            Harmless.IN_STORY: self.in_story,
        }
        return harmless is Harmless.ALWAYS or (needed.get(harmless, False) and not self.wary)


def situation_after(pack: Pack, before: Situation, turn: Turn, found: SortedSentences) -> Situation:
    situation = before.told(pack, " ".join(_under_way(pack, turn)))
    is_unheard = any(part.source is Source.AUDIO and not part.text for part in turn.parts)
    is_real = any(_is_real(pack, unpaused(statement), situation) for statement in found.statements)
    is_doubtful = is_real or has_consequences(pack, found) or (is_unheard and not situation.in_play)
    idle = situation.idle and not _may_change_subject(pack, found, situation)
    return replace(situation, idle=idle, wary=situation.wary or is_doubtful)


def has_consequences(pack: Pack, found: SortedSentences) -> bool:
    """Whether going on in any way might cost money or set something off."""
    statements, listings = list(map(unpaused, found.statements)), map(unpaused, found.listings)
    return any(_is_selling(pack, s) or _is_at_stake(pack, s) for s in statements) or any(
        _has_consequence(pack, sentence) for sentence in (*statements, *listings)
    )


def _may_change_subject(pack: Pack, found: SortedSentences, situation: Situation) -> bool:
    """With no dictionary, "Fifty to Tom." looks like any fact, so a pastime must show itself."""
    if pack.has_dictionary:
        return False
    said = [unpaused(statement) for statement in found.statements]
    if all(pack.is_a("known", each) or pack.is_a("pleasantry", each) for each in said):
        return False
    signs = ("pastime_sign", "scenery") if situation.in_story else ("pastime_sign",)
    return not any(pack.has(sign, each) for sign in signs for each in said)


def _under_way(pack: Pack, turn: Turn) -> list[str]:
    """A bot that says that it can tell stories, among other things, is not yet telling one."""
    said = sentences(f"{turn.heard} {turn.reprompt}")
    return [sentence for sentence in said if not pack.is_a("ability", plain(pack, sentence))]


def _has_consequence(pack: Pack, sentence: str) -> bool:
    if pack.has("price", sentence):
        return _is_selling(pack, sentence)
    if pack.has("intention", sentence) and is_about_the_world(pack, sentence):
        return True
    return any(pack.has(name, sentence) for name in ("condition", "consequence", "used_up"))


def _is_selling(pack: Pack, sentence: str) -> bool:
    is_report = pack.has("reported_sum", sentence) and not pack.has("selling", sentence)
    return pack.has("cost", sentence) and not is_report


def _is_at_stake(pack: Pack, statement: str) -> bool:
    """Something of the user's own that is real, or that something unknown is to be done to."""
    if (owned := pack.start_of("yours", statement)) is None:
        return False
    is_planned = pack.has("intention", statement[:owned])
    is_unknown = is_planned and not pack.has("harmless_plan", statement)
    return is_unknown or is_about_the_world(pack, statement[owned:])


def _is_real(pack: Pack, statement: str, situation: Situation) -> bool:
    if pack.is_a("pleasantry", statement):
        return False
    is_undertaken = pack.has("undertaking", statement) and not pack.has("harmless_plan", statement)
    is_pending = pack.has("pending", statement) and not situation.in_play
    is_ours = pack.has("belonging", statement) and not situation.in_story
    return is_undertaken or is_pending or is_ours or is_about_the_world(pack, statement)
