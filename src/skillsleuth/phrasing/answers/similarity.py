"""The thesis's measure of accuracy: how like its question an answer is, by word vectors."""

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.language.parsing import load_parser
from skillsleuth.net.models import ModelCache

VECTORS = "en_core_web_md"
_UNUSED = ("tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner")


class ThesisSimilarity:
    """The cosine of the two texts' mean word vectors, which is what `Doc.similarity` gives."""

    LANGUAGES = (DEFAULT_LANGUAGE,)

    def __init__(self, models: ModelCache) -> None:
        self._pipeline = load_parser(models, VECTORS, exclude=_UNUSED)

    def __call__(self, question: str, answer: str) -> float:
        one, other = (
            self._pipeline(text.encode(errors="replace").decode()) for text in (question, answer)
        )
        # spaCy gives 0 too for a text with no known word, but warns.
        return float(one.similarity(other)) if one.vector_norm and other.vector_norm else 0.0
