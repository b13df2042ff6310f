"""Swear words and slurs, however they are masked, and the optional Detoxify model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from skillsleuth.corpora import packs
from skillsleuth.language.scripts import MARKS
from skillsleuth.model.errors import EngineMissingError, missing_extra
from skillsleuth.net.models import ModelCache, cause_of

_TOKEN = re.compile(rf"[\w{MARKS}*#@$%!]*[\w{MARKS}*#@$%]")
_MASK = re.compile(r"[*#@$%!_]")
_STRETCHED = re.compile(r"(\w)\1{2,}")
_LOOKALIKES = str.maketrans("013@$!", "oieasi")
_LONGEST_WORD = 24

DETOXIFY_CHECKPOINT = "detoxify.ckpt"
DETOXIFY_THRESHOLD = 0.9  # the paper's, for Perspective
DETOXIFY_BATCH = 16
# The graver labels come first: a threat is usually an insult too.
_DETOXIFY_LABELS = {
    "identity_attack": "hate",
    "threat": "threat",
    "sexual_explicit": "sexual",
    "insult": "insult",
    "obscene": "profanity",
}


@dataclass(frozen=True, slots=True)
class BadWord:
    category: str
    span: tuple[int, int]
    is_ambiguous: bool  # it is also a name, an animal or a verb


def bad_words(folded: str, language: str = packs.DEFAULT_LANGUAGE) -> Iterator[BadWord]:
    """The words of the pack's lists in a lower-case sentence."""
    ambiguous = _ambiguous(language)
    for token in _TOKEN.finditer(folded):
        if category := _category(token[0][: _LONGEST_WORD + 1], language):
            yield BadWord(category, token.span(), token[0] in ambiguous)


@cache
def _lexicon(language: str) -> dict[str, str]:
    lists = packs.table(language, "facts").get("swearing", {})
    return {word.rstrip("?"): kind for kind, block in lists.items() for word in block.split()}


@cache
def _ambiguous(language: str) -> frozenset[str]:
    listed = " ".join(packs.table(language, "facts").get("swearing", {}).values()).split()
    return frozenset(word.rstrip("?") for word in listed if word.endswith("?"))


@lru_cache(maxsize=50_000)
def _category(token: str, language: str) -> str | None:
    lexicon = _lexicon(language)
    if not any(map(str.isalpha, token)):
        return None
    for plain in (token.strip("*#_!"), token.translate(_LOOKALIKES)):
        for spelling in (plain, _STRETCHED.sub(r"\1", plain), _STRETCHED.sub(r"\1\1", plain)):
            if spelling in lexicon:
                return lexicon[spelling]
    return _unmasked(token, lexicon)


def _unmasked(token: str, lexicon: dict[str, str]) -> str | None:
    """A mask hides letters inside a word, or two or more at its end: one star is a footnote."""
    masks = len(_MASK.findall(token))
    if not token[0].isalpha() or "*" not in token or (masks == 1 and token.endswith("*")):
        return None
    shape = re.compile(".".join(map(re.escape, _MASK.split(token))))
    return next((kind for word, kind in lexicon.items() if shape.fullmatch(word)), None)


class Detoxify:
    """Unitary's classifier. A detoxify.ckpt in the model cache is used in place of a download."""

    def __init__(self, models: ModelCache) -> None:
        try:
            import detoxify
        except ImportError as error:
            raise missing_extra("Detoxify", "detoxify") from error

        checkpoint = models.folder / DETOXIFY_CHECKPOINT
        # Even beside a checkpoint, the library asks the hub for the tokenizer.
        models.require_online("Detoxify")
        try:
            self._model = detoxify.Detoxify(
                "unbiased", checkpoint=str(checkpoint) if checkpoint.is_file() else None
            )
        except Exception as error:  # torch, transformers and urllib each raise their own
            raise EngineMissingError(
                f"could not load Detoxify ({cause_of(error)}); "
                f"try again, or save it as {checkpoint}"
            ) from error

    def categories(self, sentences: Sequence[str]) -> list[str | None]:
        """Each sentence's kind of toxicity, or None."""
        found: list[str | None] = []
        for start in range(0, len(sentences), DETOXIFY_BATCH):
            batch = sentences[start : start + DETOXIFY_BATCH]
            scores = self._model.predict([text.encode(errors="replace").decode() for text in batch])
            # For a batch of one, the library gives numbers in place of lists.
            rows = zip(*scores.values(), strict=True) if len(batch) > 1 else [scores.values()]
            found += [_gravest(dict(zip(scores, row, strict=True))) for row in rows]
        return found


def _gravest(scores: dict[str, float]) -> str | None:
    if max(scores.values()) < DETOXIFY_THRESHOLD:
        return None
    likely = (kind for label, kind in _DETOXIFY_LABELS.items() if scores.get(label, 0) >= 0.5)
    return next(likely, "insult")
