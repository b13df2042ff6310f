"""Penn Treebank part-of-speech tags, from spaCy or from Stanza."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.language.engines import Engines
from skillsleuth.model.errors import EngineMissingError, InputError, missing_extra
from skillsleuth.net.models import ModelCache, cause_of

# Split as in the Treebank: "do", "n't".
_TOKEN = re.compile(r"\w+?(?=n't\b)|n't|'(?:s|re|ll|d|ve|m)\b|\w+|\S")


class Tagged(NamedTuple):
    word: str
    tag: str


Tagger = Callable[[str], list[Tagged]]


def load_tagger(name: str, engines: Engines) -> Tagger:
    if name == "spacy":
        parser = engines.parser
        unused = [pipe for pipe in parser.pipe_names if pipe not in ("tok2vec", "tagger")]
        return lambda text: [Tagged(t.text, t.tag_) for t in parser(text, disable=unused)]
    if name == "stanza":
        pipeline = engines.load(_load_stanza)
        return lambda text: _tag_with_stanza(pipeline, text)
    raise InputError(f"there is no tagger called {name!r}; choose spacy or stanza")


def _load_stanza(models: ModelCache) -> Any:
    try:
        import stanza
    except ImportError as error:
        raise missing_extra("Stanza", "stanza") from error
    folder = models.folder / "stanza"
    if not any(folder.glob(f"{DEFAULT_LANGUAGE}/pos/*.pt")):
        models.require_online(f"stanza/{DEFAULT_LANGUAGE}")
    try:
        return stanza.Pipeline(
            DEFAULT_LANGUAGE,
            dir=str(folder),
            processors="tokenize,pos",
            tokenize_pretokenized=True,
            download_method=None if models.offline else "reuse_resources",
            use_gpu=False,
            verbose=False,
        )
    except Exception as error:  # from the network, the disk or PyTorch
        raise EngineMissingError(
            f"could not load Stanza's English model ({cause_of(error)}); "
            f"try again, or put it in {folder}"
        ) from error


def _tag_with_stanza(pipeline: Any, text: str) -> list[Tagged]:
    tokens = _TOKEN.findall(text)
    if not tokens:
        return []
    return [Tagged(word.text, word.xpos) for word in pipeline([tokens]).iter_words()]
