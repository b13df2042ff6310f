"""Fine-tune a model of corpora/data/facts/models.toml on the packs' examples.

Run: .venv/extras/bin/python scripts/train_facts.py english|multilingual [--further EPOCHS]

scripts/test-extras makes that environment. One core of a recent CPU learns from about 90 sentences
a second. --further starts from the shipped weights, which is enough after adding a few examples.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

import torch
from adapted_bert import AdaptedBert
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from tqdm import tqdm

from skillsleuth.corpora import packs
from skillsleuth.corpora.examples import Example, examples
from skillsleuth.corpora.facts import FactModel, fact_models, labels, model_for
from skillsleuth.detectors.facts.classifier import levelled
from skillsleuth.language.encoder import FILES, MAX_TOKENS
from skillsleuth.language.text import tidy
from skillsleuth.net.models import HubModel, ModelCache

BATCH = 40
RATE = 1.3e-3
WARMING = 0.05
# Of each language but the chief ones, in an epoch. What is learnt there carries over.
BORROWED_SHARE = 0.3
RARE = 0.008  # the examples of a label that is rarer than this, detail and all, come twice
_PUNCTUATION = re.compile(r"[.!?,।؟]+(?!\S)|[。、¿¡]")

Batch = list[tuple[list[int], Example]]


def outputs_of(example: Example) -> set[str]:
    """Each label, and apart from it its detail: "asks:age" gives "asks" and "type:age"."""
    parts = [label.partition(":") for label in example.labels]
    details = {f"{labels()[label].details}:{detail}" for label, _, detail in parts if detail}
    return {label for label, _, _ in parts} | details


def targets(batch: list[Example], names: list[str]) -> tuple[torch.Tensor, torch.Tensor]:
    """The truth, and its weight. A detail is learnt only where its family applies."""
    truth, weights = [], []
    for own in map(outputs_of, batch):
        families = {name.partition(":")[0] for name in own if ":" in name}
        truth.append([float(name in own) for name in names])
        weights.append([float(":" not in n or n.partition(":")[0] in families) for n in names])
    return torch.tensor(truth), torch.tensor(weights)


def varied(text: str, ordinary: list[str]) -> str:
    """As logs and transcripts have it: run together with other talk, or with no case or stops."""
    other = random.choice(ordinary)
    if random.random() < 0.08 and len(other) + len(text) < 240:
        text = " ".join(random.sample([text, other], 2))
    text = levelled(tidy(text))
    text = text.lower() if random.random() < 0.15 else text
    return _PUNCTUATION.sub("", text) if random.random() < 0.1 else text


def epoch(chief: Collection[str], corpus: list[Example], tokenizer: Tokenizer) -> list[Batch]:
    ordinary = defaultdict(list)
    for example in corpus:
        if not example.labels:
            ordinary[example.language].append(example.text)
    counts = Counter(label for example in corpus for label in example.labels)

    def is_rare(label: str) -> bool:
        family = labels()[label.partition(":")[0]].details  # a data type is learnt from every verb
        return family != "type" and counts[label] < RARE * len(corpus)

    rare = [e for e in corpus if any(map(is_rare, e.labels))]
    rows = [
        (tokenizer.encode(varied(example.text, ordinary[example.language])).ids, example)
        for example in corpus + rare
        if example.language in chief or random.random() < BORROWED_SHARE
    ]
    rows.sort(key=lambda row: len(row[0]) + 3 * random.random())  # little padding, yet mixed
    batches = [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]
    return random.sample(batches, len(batches))


def train(network: AdaptedBert, batches: list[Batch], names: list[str]) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), RATE, betas=(0.9, 0.98), fused=True)
    steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda at: min((at + 1) / WARMING, (steps - at) / (1 - WARMING)) / steps
    )
    for batch in tqdm(batches, mininterval=10):
        scores = network([ids for ids, _ in batch])
        truth, weights = targets([example for _, example in batch], names)
        loss = torch.nn.functional.binary_cross_entropy_with_logits(scores, truth, weights)
        (loss * len(names)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()


def corpus_of(model: FactModel) -> Iterator[Example]:
    for language in [model.only] if model.only else packs.languages("facts"):
        yield from (example for example in examples(language) if not example.is_held_out)


def main() -> None:
    models = {model.name: model for model in fact_models()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=models)
    parser.add_argument("--further", type=int, metavar="EPOCHS")
    parser.add_argument(
        "--mostly", nargs="+", metavar="LANGUAGE", help="with a share of the others"
    )
    arguments = parser.parse_args()
    model = models[arguments.model]
    corpus = list(corpus_of(model))
    random.seed(model.adapter.read_bytes() if arguments.further else 0)
    torch.manual_seed(0)

    names = sorted(set().union(*map(outputs_of, corpus)))
    folder = ModelCache().fetch(HubModel(model.base, FILES))
    network = AdaptedBert(folder, len(names))
    if arguments.further:
        with safe_open(model.adapter, "pt") as file:
            if file.metadata()["labels"].split() != names:
                parser.error("the labels have changed, so train from the start")
        shipped = load_file(model.adapter)
        for name, view in network.adapter().items():
            view.copy_(shipped[name])
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    chief = arguments.mostly or [each for each in packs.languages() if model_for(each) == model]
    epochs = range(arguments.further or model.epochs)
    train(network, [batch for _ in epochs for batch in epoch(chief, corpus, tokenizer)], names)
    adapter = {name: view.half() for name, view in network.adapter().items()}
    if arguments.further:  # the mean of two trainings errs less than either
        adapter = {name: (weights + shipped[name]) / 2 for name, weights in adapter.items()}
    save_file(adapter, model.adapter, {"labels": " ".join(names)})
    print(f"Wrote {model.adapter}. scripts/measure_facts.py says how it does.")


if __name__ == "__main__":
    main()
