"""SkillDetective's keyword detectors (Young et al., USENIX Security 2022, section 4.3)."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from skillsleuth.corpora.facts import table, word_set, wording
from skillsleuth.detectors.facts.kinds import Fact, FactKind
from skillsleuth.detectors.facts.sentences import Sentence
from skillsleuth.language.engines import Engines

if TYPE_CHECKING:
    from spacy.tokens import Doc

KEYWORD_KINDS = {FactKind.EXTERNAL_LINK, FactKind.MATURE_NOTICE, FactKind.POSITIVE_RATING_REQUEST}
DISCLAIMER_SIMILARITY = 0.93


def parsed_kinds() -> set[FactKind]:
    """Those that need the parser. `KEYWORD_KINDS` do not."""
    listed = (*table("baseline")["keywords"], *(row["kind"] for row in table("baseline")["policy"]))
    return {FactKind.ADMITS_COLLECTION, FactKind.HAS_MEDICAL_DISCLAIMER, *map(FactKind, listed)}


class KeywordDetectors:
    def __init__(self, engines: Engines) -> None:
        self._engines = engines

    def by_keyword(self, parts: Sequence[Sentence]) -> Iterator[Fact]:
        for part in parts:
            for url in wording("baseline", "url").find_all(part.folded):
                if "amazon" not in url[0] and "alexa" not in url[0]:
                    yield Fact(FactKind.EXTERNAL_LINK, part.text, url.span(), detail=url[0])
            for kind in (FactKind.MATURE_NOTICE, FactKind.HAS_MEDICAL_DISCLAIMER):
                if match := wording("baseline", kind).search(part.folded):
                    yield Fact(kind, part.text, match.span())
            stars = wording("baseline", "stars").search(part.folded)
            if stars and wording("baseline", "rating_verbs").search(part.folded):
                yield Fact(FactKind.POSITIVE_RATING_REQUEST, part.text, stars.span())

    def by_parse(self, parts: Sequence[Sentence], *, description: bool) -> Iterator[Fact]:
        texts = (part.text.encode(errors="replace").decode() for part in parts)
        for part, doc in zip(parts, self._engines.parser.pipe(texts), strict=True):
            yield from _data_collection(part, doc, description=description)
            yield from _content_policies(part, doc)
            if description and _is_like(doc, self._sample_disclaimer):
                yield Fact(FactKind.HAS_MEDICAL_DISCLAIMER, part.text, (0, len(part.text)))

    @cached_property
    def _sample_disclaimer(self) -> "Doc":
        return self._engines.parser(table("baseline")["sample_disclaimer"])


def _is_like(doc: "Doc", sample: "Doc") -> bool:
    product = float(doc.vector @ sample.vector)
    return product > DISCLAIMER_SIMILARITY * doc.vector_norm * sample.vector_norm


def _data_collection(part: Sentence, doc: "Doc", *, description: bool) -> Iterator[Fact]:
    """A keyword used as a noun after "your", or one of a few common questions."""
    noun_ends = {token.idx + len(token) for token in doc if token.pos_ in ("NOUN", "PROPN")}
    verbs = {token.lemma_.lower() for token in doc} & word_set("baseline", "collection_verbs")
    for kind, keywords in table("baseline")["keywords"].items():
        for keyword, data_type in keywords.items():
            # "Your group name" is no personal data, but "your home address" is.
            between = "" if data_type == "name" else r"(?:\w+ ){0,2}?"
            match = re.search(rf"\byour {between}{keyword}\b", part.folded)
            if match and match.end() in noun_ends and (verbs or not description):
                found = FactKind.ADMITS_COLLECTION if description else FactKind(kind)
                yield Fact(found, part.text, match.span(), data_type)
    for question, data_type in table("baseline")["questions"].items():
        if not description and (match := re.search(question, part.folded)):
            yield Fact(FactKind.ASKS_PERSONAL_DATA, part.text, match.span(), data_type)


def _content_policies(part: Sentence, doc: "Doc") -> Iterator[Fact]:
    """A policy's short phrase, with all of its words among the sentence's."""
    places = {
        form.lower(): (token.idx, token.idx + len(token))
        for token in doc
        for form in (token.text, token.lemma_)
    }
    for policy in table("baseline")["policy"]:
        kind, detail = FactKind(policy["kind"]), policy.get("detail", "")
        for phrase in map(str.split, policy["phrases"]):
            if all(word in places for word in phrase):
                edges = [edge for word in phrase for edge in places[word]]
                yield Fact(kind, part.text, (min(edges), max(edges)), detail=detail)
