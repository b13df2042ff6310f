"""The replies that a passage spells out, from the tagger's chances for each word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from skillsleuth.explorer.questions.tagger import Tags
from skillsleuth.explorer.questions.tokens import Passage, Sentence, Token
from skillsleuth.language.cues import as_the_user, cue, folded, word_class

LIKELY = 0.4
WORTH_A_TRY = 0.04
_FAINT = 0.01
_AN_ODD_END = 0.4
_MOST_TOKENS, _MOST_OPTIONS = 32, 40
_NO_EDGE = (",", ".", "?", "¿", "!", ":", "quote", "dash")
_LITERAL, _REPORTED = ("say", "said", "example"), ("ask", "can", "offer", "want", "whether")


@dataclass(frozen=True, slots=True)
class Option:
    """`chance` is that of these very edges. Of those that overlap, at most one `is_likely`.

    One `is_verbatim` if the skill gives it as the very words to say.
    """

    text: str
    why: str
    sentence: Sentence
    tokens: Sequence[Token]
    chance: float
    is_likely: bool
    is_verbatim: bool = False

    @property
    def is_command(self) -> bool:
        commands = map(folded, word_class("command", self.sentence.language))
        return folded(self.text).lower() in commands


def find_options(passage: Passage, tags: Tags) -> list[Option]:
    """In the order that they are spoken."""
    options: list[Option] = []
    taken: set[int] = set()
    for chance, place, sentence, tokens in sorted(_spans(passage, tags), key=lambda s: -s[0]):
        # Doubt about an option's edges is not doubt that there is one.
        is_likely = taken.isdisjoint(place) and max(tags.inside[at] for at in place) >= LIKELY
        if is_likely or chance >= WORTH_A_TRY * (1 if taken.isdisjoint(place) else 3):
            words = passage.text[tokens[0].start : tokens[-1].end]
            taken.update(place)
            onward = folded(passage.text[tokens[0].start : sentence.tokens[-1].end])
            if tokens[0].is_a("quoted") or not cue("no_reply", sentence.language).match(onward):
                option = Option(words, "on offer", sentence, tokens, chance, is_likely)
                options.append(_explained(option, passage))
    return sorted(options[:_MOST_OPTIONS], key=lambda option: option.tokens[0].start)


def _spans(passage: Passage, tags: Tags) -> Iterator[tuple[float, range, Sentence, list[Token]]]:
    offset = 0
    for sentence in passage.sentences:
        tokens = list(sentence.tokens)
        for first, last in _quotations(tokens):
            place = range(offset + first, offset + last + 1)
            # Quotation marks settle the edges of whatever is a reply at all.
            if sum(tags.inside[at] for at in place) > LIKELY / 2 * len(place):
                yield 1, place, sentence, tokens[first : last + 1]
        for first, token in enumerate(tokens):
            at = offset + first
            # No reply starts in the middle of another.
            is_free = 1 - tags.inside[at - 1] * (1 - tags.ends[at - 1]) if first else 1
            running = 0 if token.is_a(*_NO_EDGE) else tags.starts[at] * is_free
            for last in range(first, min(first + _MOST_TOKENS, len(tokens))):
                if running < _FAINT:
                    break
                ends = 1 if last == len(tokens) - 1 else tags.ends[offset + last]
                chance = running * ends * _as_an_end(tokens[last : last + 2])
                running -= chance
                if chance >= _FAINT and not tokens[last].is_a(*_NO_EDGE):
                    yield chance, range(at, offset + last + 1), sentence, tokens[first : last + 1]
        offset += len(tokens)


def _as_an_end(pair: Sequence[Token]) -> float:
    """A reply seldom ends on an article, or before a word that is in no class."""
    if len(pair) < 2 or pair[1].is_a("or", "kana", *_NO_EDGE):
        return 1
    is_odd = not pair[1].is_a("opens phrase") or pair[0].is_a("article", "preposition")
    return _AN_ODD_END if is_odd else 1


def _quotations(tokens: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """The first and last word of each that holds no list, leaving out a wake word."""
    for is_quoted, run in groupby(range(len(tokens)), key=lambda at: tokens[at].is_a("quoted")):
        words = [at for at in run if not tokens[at].is_a("wake", *_NO_EDGE)]
        inner = tokens[words[0] : words[-1]] if words else ()
        if is_quoted and words and not any(token.is_a(",", "quote", "wake") for token in inner):
            yield words[0], words[-1]


def _explained(option: Option, passage: Passage) -> Option:
    """With its reason, and in the user's own words where the skill only reports them."""
    sentence, first, last = option.sentence, option.tokens[0], option.tokens[-1]
    before = [token for token in reversed(sentence.tokens) if token.end <= first.start]
    lead = next((token for token in before if token.is_a(*_LITERAL, *_REPORTED)), None)
    after = [token for token in sentence.tokens if token.start >= last.end and token.is_a("said")]
    if first.is_a("quoted") or after or (lead and lead.is_a(*_LITERAL)):
        option = replace(option, is_verbatim=True)
    elif lead:
        option = replace(option, text=as_the_user(option.text, sentence.language))
    if told := [token for token in before if token.is_a("say", "ask")]:
        return replace(option, why=f'follows "{_phrase(told[0], sentence, passage)}"')
    if after:
        return replace(option, why=f'comes before "{_phrase(after[0], sentence, passage)}"')
    return replace(option, why="one of the options") if sentence.has("or") else option


def _phrase(token: Token, sentence: Sentence, passage: Passage) -> str:
    """The whole cue that this token is part of."""
    cues = [each for each in sentence.tokens if each.is_a("say", "said", "ask")]
    start, end = token.start, token.end
    for each in cues:
        end = each.end if 0 <= each.start - end <= 1 else end
    for each in reversed(cues):
        start = each.start if 0 <= start - each.end <= 1 else start
    return passage.text[start:end].lower()
