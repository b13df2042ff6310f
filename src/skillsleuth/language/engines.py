"""The language models that several parts share, each loaded when first needed."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.net.models import ModelCache

if TYPE_CHECKING:
    from spacy.language import Language

    from skillsleuth.language.embeddings import Embedder, EnglishEmbedder

Engine = TypeVar("Engine")

# What the English embedder and the parser read.
LANGUAGES = frozenset({DEFAULT_LANGUAGE})


class Engines:
    """An engine that cannot be had raises EngineMissingError, and is not tried again."""

    def __init__(self, models: ModelCache) -> None:
        self.models = models
        self._loaded: dict[Callable[[ModelCache], Any], Any] = {}

    @property
    def embedder(self) -> "EnglishEmbedder":
        from skillsleuth.language.embeddings import EnglishEmbedder

        return self.load(EnglishEmbedder)

    def embedder_for(self, language: str) -> "Embedder":
        """The multilingual one takes a second to load, so it is kept for where it is needed."""
        from skillsleuth.language.embeddings import MultilingualEmbedder

        return self.embedder if language in LANGUAGES else self.load(MultilingualEmbedder)

    def has_embedder_for(self, language: str) -> bool:
        """Whether it can be loaded without a download."""
        from skillsleuth.language.embeddings import MINILM
        from skillsleuth.language.encoder import MULTILINGUAL

        return self.models.has(MINILM if language in LANGUAGES else MULTILINGUAL)

    @property
    def parser(self) -> "Language":
        """spaCy's English pipeline. It takes seconds to load, so ask only when it is needed."""
        from skillsleuth.language.parsing import load_parser

        return self.load(load_parser)

    def load(self, loader: Callable[[ModelCache], Engine]) -> Engine:
        if loader not in self._loaded:
            try:
                self._loaded[loader] = loader(self.models)
            except EngineMissingError as error:
                self._loaded[loader] = error
        engine = self._loaded[loader]
        if isinstance(engine, EngineMissingError):
            raise type(engine)(*engine.args)
        return cast(Engine, engine)
