"""What a passage asks, once the tagger has told its type and found its options."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from skillsleuth.explorer.questions.options import Option
from skillsleuth.explorer.questions.quantities import letter_replies, number_range
from skillsleuth.explorer.questions.tokens import Passage, Sentence
from skillsleuth.explorer.questions.topics import VAGUE_TOPICS, find_topic
from skillsleuth.explorer.questions.understanding import QuestionType

_NEAR = 4  # sentences from the end


@dataclass(frozen=True)
class Reading:
    passage: Passage
    types: Sequence[QuestionType]
    takes_yes: bool
    options: Sequence[Option]

    @cached_property
    def question_type(self) -> QuestionType:
        """The likeliest whose definition the passage can meet."""
        kind = next(filter(self._can_be, self.types))
        if kind is QuestionType.STATEMENT and self._poses_a_claim():
            return QuestionType.SELECTION
        return QuestionType.SELECTION if kind is QuestionType.OPEN and self.number_range else kind

    def _poses_a_claim(self) -> bool:
        """After a bare "true or false", what sounds like a statement is the question."""
        sentences = self.passage.sentences
        return not sentences[-1].has("farewell") and any(
            each.has("or") and all(t.is_a("truth", "or", ",", ".", "!") for t in each.tokens)
            for each in sentences[-2:-1]
        )

    def _can_be(self, kind: QuestionType) -> bool:
        if kind is QuestionType.INSTRUCTION:
            return bool(self.options)
        if kind not in (QuestionType.SELECTION, QuestionType.MIXED) or self.passage.quiz:
            return True
        sentences = self.passage.sentences
        if kind is QuestionType.MIXED:
            return bool(self.options or self.number_range)
        # "Well, another?" has a comma, but no choice.
        places = [option.sentence.text for option in self.options if option.is_likely]
        is_joined = any(option.sentence.has("or", "choose", "which") for option in self.options)
        is_list = len(places) > 2 or len(set(places)) > 1 or (is_joined and len(self.options) > 1)
        letters = (letter_replies(each.text, each.language) for each in sentences[-_NEAR:])
        return is_list or bool(self.number_range) or any(letters)

    @cached_property
    def asking(self) -> list[Sentence]:
        """The skill's own questions, as opposed to those that it gives as examples."""
        sentences = self.passage.sentences
        marked = [each for each in sentences if each.has("?") and not self._is_example(each)]
        if self.question_type in (QuestionType.STATEMENT, QuestionType.INSTRUCTION):
            return marked
        # A request, or a question whose mark was left out, counts only after the last marked one.
        after = marked[-1].tokens[-1].end if marked else -1
        if marked and self.question_type is not QuestionType.OPEN:
            return marked
        later = (each for each in sentences if each.tokens[0].start > after)
        return marked + [s for s in later if s.has("tell", "choose", "handover", "whether", "wh")]

    @property
    def question(self) -> Sentence:
        told = [option.sentence for option in self.options if option.is_likely]
        return (self.asking or told or self.passage.sentences)[-1]

    @property
    def language(self) -> str:
        return self.question.language

    @property
    def up_to_question(self) -> Sequence[Sentence]:
        """The question, after the sentence before it."""
        at = self.passage.sentences.index(self.question)
        return self.passage.sentences[max(at - 1, 0) : at + 1]

    @cached_property
    def topic(self) -> str:
        """In "I need your zip code. What is it?" it comes a sentence early."""
        found = (find_topic(each.text, each.language) for each in reversed(self.up_to_question))
        return next(filter(None, found), "")

    @property
    def wants_value(self) -> bool:
        """The "what" of "ask me what time it is" is the user's, and asks for nothing."""
        told = {t.start for option in self.options if option.is_likely for t in option.tokens}
        asks = (t.is_a("wh", "tell", "kind") for t in self.question.tokens if t.start not in told)
        return self.topic not in VAGUE_TOPICS and any(asks)

    @cached_property
    def number_range(self) -> tuple[int, int] | None:
        is_closed = self.types[0] is QuestionType.SELECTION and not self.options
        for sentence in reversed(self.passage.sentences[-_NEAR:]):
            sets_one = is_closed or sentence.has("?", "tell", "choose", "say", "kind")
            if (
                sets_one
                and sentence.has("digit", "number", "range")
                and (found := number_range(sentence.text, sentence.language))
            ):
                return found
        return None

    @property
    def asked(self) -> str:
        """The last question with any quiz options; failing that, the instructions."""
        asking = [each for each in self.up_to_question if each in self.asking]
        telling = [option.sentence for option in self.options if option.is_likely]
        chosen = (
            each
            for each in self.passage.sentences
            if each in (asking or telling or [self.question]) or each.has("quiz")
        )
        return " ".join(each.text for each in chosen)

    def _is_example(self, sentence: Sentence) -> bool:
        """Whether it ends in words that the user is told to say."""
        if self.question_type not in (QuestionType.INSTRUCTION, QuestionType.MIXED):
            return False
        last = next((t for t in reversed(sentence.tokens) if t.key[0].isalnum()), None)
        ends = [option.tokens[-1] for option in self.options if option.is_likely]
        return last in ends and not sentence.has("whether")
