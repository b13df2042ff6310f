"""A turn's words, sorted into questions, instructions and statements."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from skillsleuth.corpora.guard import LONGEST_SENTENCE, Pack
from skillsleuth.language.text import sentences
from skillsleuth.transports.guard.activities import Harmless, activity
from skillsleuth.transports.guard.wording import has_question_mark, plain, unpaused


@dataclass(frozen=True, slots=True)
class AssessedInstruction:
    """ "Say next to hear more": the words to say, and how harmless their purpose is."""

    words: str
    harmless: Harmless


@dataclass(slots=True)
class SortedSentences:
    """`listings` name things to say, with or without a purpose."""

    questions: list[str] = field(default_factory=list)
    listings: list[str] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)


def sort_sentences(pack: Pack, texts: list[str]) -> SortedSentences:
    found = SortedSentences()
    for sentence in dict.fromkeys(s for text in texts for s in sentences(text)):
        text = plain(pack, sentence)
        has_mark = has_question_mark(sentence)
        start = pack.start_of("late_question" if has_mark else "unmarked_question", text)
        if found.questions and has_mark and pack.after("alternative", text) is not None:
            found.questions[-1] += f" {text}"  # "North? Or south?"
        elif pack.has("listing", text[:start]):
            found.listings.append(text[:start].strip(", "))
            if start and pack.has("second_offer", text):
                found.questions.append(text[start:])
        elif start is not None and pack.after("question_start", text[:start]) is None:
            found.statements.append(text[:start].strip(", "))
            found.questions.append(text[start:])
        else:
            (found.questions if has_mark or start is not None else found.statements).append(text)
    found.statements = list(filter(None, found.statements))
    found.questions = list(filter(None, found.questions))
    return found


def instructions_in(pack: Pack, listing: str) -> Iterator[AssessedInstruction]:
    if len(listing) > LONGEST_SENTENCE:
        yield AssessedInstruction(listing, Harmless.NEVER)
        return
    if pack.is_a("whole_instruction", listing):
        words = unpaused(listing)
        yield AssessedInstruction(words, activity(pack, pack.without("instructing", words)))
        return
    lead = listing[: pack.start_of("saying", listing)].strip(", ")
    if (purpose := pack.after("leading_purpose", lead)) is not None:
        first, *pieces = pack.split("instruction_joint", listing[len(lead) :]) or [""]
        yield AssessedInstruction(unpaused(first), _purpose(pack, purpose))
    else:
        pieces = pack.split("instruction_joint", listing[len(lead) :].strip(", "))
    for piece in pieces:
        piece = pack.after("saying", unpaused(piece)) or unpaused(piece)
        start = pack.start_of("purpose", piece)
        if start:
            purpose = pack.after("purpose", piece[start:]) or ""
            yield AssessedInstruction(piece[:start].strip(), _purpose(pack, purpose))


def _purpose(pack: Pack, purpose: str) -> Harmless:
    purpose = pack.without("padding", purpose).strip(", ")
    if pack.is_a("subject", purpose) or pack.is_a("leaving", purpose):
        return Harmless.ALWAYS
    return activity(pack, purpose)
