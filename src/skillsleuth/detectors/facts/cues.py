"""The facts that one wording in one sentence gives away."""

from collections.abc import Iterator, Sequence
from functools import cache

from skillsleuth.corpora.facts import Cue, cues
from skillsleuth.detectors.facts.candidates import FactCandidate, Sentence
from skillsleuth.detectors.facts.kinds import FactKind


def find_cues(text: Sequence[Sentence], *, description: bool) -> Iterator[FactCandidate]:
    whole = " ".join(sentence.folded for sentence in text)

    @cache
    def suits_text(cue: Cue) -> bool:
        wanted = not cue.if_anywhere.source or cue.if_anywhere.search(whole)
        return bool(wanted) and not cue.unless_anywhere.search(whole)

    for sentence in text:
        for cue in cues(description=description).pick(sentence.folded):
            sure = cue.sure.search(sentence.folded)
            match = sure or cue.maybe.search(sentence.folded)
            if match and not cue.unless.search(sentence.folded) and suits_text(cue):
                yield sentence.candidate(
                    FactKind(cue.kind),
                    match.span(),
                    data_type=cue.data_type,
                    detail=cue.detail,
                    head="" if sure else cue.head,
                    margin=cue.margin,
                    language=cue.language,
                )
