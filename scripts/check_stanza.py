#!/usr/bin/env python3
"""Run the Stanza tagger through the real library, on a tiny checkpoint that is trained on the spot.

It needs the `stanza` extra, which brings PyTorch, so it is not among the tests. It checks the
adapter, and says nothing of how well Stanza's own English model does.
"""

import json
import sys
import tempfile
from pathlib import Path

from stanza.models import tagger

from skillsleuth.corpora.personas import Persona
from skillsleuth.explorer.questions.paper import PaperReader
from skillsleuth.explorer.questions.understanding import QuestionType
from skillsleuth.language.engines import Engines
from skillsleuth.language.tagging import load_tagger
from skillsleuth.net.models import ModelCache

TREEBANK = (
    "How/WRB old/JJ are/VBP you/PRP ?/.",
    "Would/MD you/PRP like/VB another/DT one/NN ?/.",
    "I/PRP do/VBP n't/RB know/VB ./.",
)


def conllu(sentence: str) -> str:
    pairs = enumerate((pair.split("/") for pair in sentence.split()), start=1)
    rows = (f"{n}\t{word}\t_\tX\t{tag}\t_\t{n - 1}\tdep\t_\t_\n" for n, (word, tag) in pairs)
    return "".join(rows) + "\n"


def train_checkpoint(folder: Path) -> None:
    """Laid out as Stanza's own download would be."""
    (folder / "en/pos").mkdir(parents=True)
    treebank = folder / "tiny.conllu"
    treebank.write_text("".join(map(conllu, TREEBANK * 10)))
    settings = (
        "--lang en --shorthand en_tiny --save_name tiny.pt --no_pretrain --no_char --hidden_dim 32 "
        "--deep_biaff_hidden_dim 32 --max_steps 150 --eval_interval 50 --dropout 0 --word_dropout 0"
    )
    files = ["--train_file", treebank, "--eval_file", treebank, "--save_dir", folder / "en/pos"]
    tagger.main([*settings.split(), *map(str, files)])
    english = {
        "lang_name": "English",
        "tokenize": {"tiny": {}},
        "pos": {"tiny": {}},
        "packages": {"default": {"tokenize": "tiny", "pos": "tiny"}},
    }
    (folder / "resources.json").write_text(json.dumps({"en": english}))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        train_checkpoint(Path(scratch) / "stanza")
        engines = Engines(ModelCache(offline=True, folder=Path(scratch)))
        tagged = " ".join(map("/".join, load_tagger("stanza", engines)("I don't know.")))
        reading = PaperReader(engines, Persona(), "stanza").understand("How old are you?")
    print(tagged, reading, sep="\n")
    if tagged != TREEBANK[2] or reading.question_type is not QuestionType.OPEN:
        sys.exit("The tags or the type are not the ones that the checkpoint was taught.")


if __name__ == "__main__":
    main()
