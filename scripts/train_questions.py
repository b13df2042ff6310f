#!/usr/bin/env python3
"""Train the default question reader on the prompts of every pack; with --measure, test it instead.

Run it with .venv/bin/python after changing a pack's questions.txt or its classes of words.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from prompt_variants import Variants, takes_a_yes
from scipy.sparse import csr_matrix

from skillsleuth.corpora import packs
from skillsleuth.corpora.personas import Persona
from skillsleuth.corpora.questions import MARKED, TOPIC, WEIGHTS, Prompt, labelled_prompts
from skillsleuth.explorer.questions.default import DefaultReader
from skillsleuth.explorer.questions.features import Batch, context, spellings
from skillsleuth.explorer.questions.tagger import (
    STEPS,
    TYPES,
    Tagger,
    Weights,
    layer,
    sigmoid,
    window,
)
from skillsleuth.explorer.questions.tokens import classes, mask, read_passage
from skillsleuth.language.cues import word_class
from skillsleuth.language.engines import Engines
from skillsleuth.language.invitations import yes_and_no
from skillsleuth.language.speakers import AUDIO_MARKER
from skillsleuth.language.text import spoken_form, tidy
from skillsleuth.net.models import ModelCache

NETWORKS, WIDTH, POOLED = 3, 64, 96
BATCH, RATE, DECAY = 32, 0.004, 0.1
# How often a network sees each prompt.
AS_WRITTEN, VARIANTS = 3, 15
# How often a spelling, a word's classes and a hidden value are withheld.
DROP_SPELLING, DROP_CLASSES, DROP_STATE = 0.3, 0.03, 0.15
RAREST = 3  # a spelling in fewer prompts could only be learned by heart
HELD_OUT = 5  # one prompt in so many

Corpus = dict[str, list[Prompt]]


@dataclass(frozen=True)
class Example:
    batch: Batch
    tags: np.ndarray
    question_type: int
    takes_yes: bool


def example(tagger: Tagger, language: str, marked: str, kind: str, takes_yes: bool) -> Example:
    """Reading changes only the spaces, so an answer is found again by counting the rest."""
    passage = read_passage(MARKED.sub(r"\1", marked), language, is_sure=True)
    pieces = MARKED.split(marked)
    sizes = [len(tidy(AUDIO_MARKER.sub("", piece)).replace(" ", "")) for piece in pieces]
    starts = np.cumsum([0, *(token.end - token.start for token in passage.tokens)])[:-1]
    piece = np.searchsorted(np.cumsum(sizes), starts, side="right")
    inside = piece % 2 == 1
    first, last = np.diff(piece, prepend=-1) > 0, np.diff(piece, append=len(pieces) + 1) > 0
    tags = np.column_stack([inside & first, inside & last, inside])
    return Example(tagger.batch(passage), tags, TYPES.index(kind), takes_yes)


def vocabulary(corpus: Corpus) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for language, prompts in corpus.items():
        for prompt in prompts:
            tokens = read_passage(prompt.text, language, is_sure=True).tokens
            counts.update({name for token in tokens for name in spellings(token.key, language)})
    names = ["", *sorted(name for name, count in counts.items() if name and count >= RAREST)]
    return {name: row for row, name in enumerate(names)}


def untrained(known: int, inputs: int, noise: np.random.Generator) -> Weights:
    shapes = {"context": (inputs, WIDTH), "tags": (WIDTH, 3), "pool": (WIDTH, POOLED)}
    shapes |= {f"step {depth}": (3 * WIDTH, WIDTH) for depth in range(len(STEPS))}
    weights = {"spellings": np.zeros((known, WIDTH), dtype=np.float32)}
    for name, shape in (shapes | {"type": (POOLED, len(TYPES) + 1)}).items():
        weights[name] = noise.normal(0, (2 * shape[0]) ** -0.5, shape).astype(np.float32)
        weights[f"{name} bias"] = np.zeros(shape[1], dtype=np.float32)
    return weights


def joined(examples: Sequence[Example], noise: np.random.Generator) -> Batch:
    """One batch, with some of what is known of its words withheld."""
    batches = [each.batch for each in examples]
    rows = np.concatenate([batch.spellings for batch in batches])
    is_unknown = noise.random((len(rows), 1)) < DROP_SPELLING / 2
    rows = rows * (~is_unknown & (noise.random(rows.shape) > DROP_SPELLING / 2))
    marks = np.concatenate([batch.marks for batch in batches])
    listed = np.uint64(mask("?") - 1 + mask("opens phrase", "closes phrase"))
    marks = np.where(noise.random(len(marks)) < DROP_CLASSES, marks & ~listed, marks)
    passage = np.repeat(np.arange(len(batches)), [len(batch.marks) for batch in batches])
    sentence = np.concatenate([batch.sentence for batch in batches]) + 1000 * passage
    return Batch(rows, marks, sentence, passage)


def gradients(
    weights: Weights, examples: Sequence[Example], noise: np.random.Generator
) -> Iterator[tuple[str, np.ndarray | slice, np.ndarray]]:
    """Of the cross-entropy of `Tagger.tag`, by back-propagation: a name, its rows, and theirs."""
    batch, inputs, found = joined(examples, noise), {}, {}

    def forward(name: str, values: np.ndarray) -> np.ndarray:
        inputs[name] = values
        return layer(weights, name, values)

    def backward(name: str, errors: np.ndarray) -> np.ndarray:
        found[name], found[f"{name} bias"] = inputs[name].T @ errors, errors.sum(axis=0)
        return errors if name == "context" else errors @ weights[name].T

    def gate(values: np.ndarray) -> np.ndarray:
        kept = noise.random(values.shape, dtype=np.float32) > DROP_STATE
        return (kept & (values > 0)) * np.float32(1 / (1 - DROP_STATE))

    rows, columns = np.unique(batch.spellings, return_inverse=True)
    size, each = batch.spellings.shape
    ones = np.ones(size * each, dtype=np.float32)
    spelled = csr_matrix((ones, columns.ravel(), np.arange(size + 1) * each))
    states = spelled @ weights["spellings"][rows] + forward("context", context(batch))
    gates, sides = [], [batch.sides(step) for step in STEPS]
    for depth, neighbours in enumerate(sides):
        hidden = forward(f"step {depth}", window(states, neighbours))
        gates.append(gate(hidden))
        states = states + hidden * gates[-1]
    pool = forward("pool", states)
    pooled = np.maximum.reduceat(pool, np.searchsorted(batch.passage, range(len(examples))))
    pool_gate = gate(pooled)
    logits = forward("type", pooled * pool_gate)

    odds = np.exp(logits[:, :-1] - logits[:, :-1].max(axis=1, keepdims=True))
    errors = np.hstack([odds / odds.sum(axis=1, keepdims=True), sigmoid(logits[:, -1:])])
    errors[range(len(examples)), [each.question_type for each in examples]] -= 1
    errors[:, -1] -= [each.takes_yes for each in examples]
    errors = 2 * (backward("type", errors) * pool_gate)[batch.passage]
    errors = backward("pool", errors * (pool == pooled[batch.passage]))
    tags = np.concatenate([each.tags for each in examples])
    tag_errors = sigmoid(forward("tags", states)) - tags
    tag_errors[:, 1] *= tags[:, 2]  # only a reply that has begun can end
    errors += backward("tags", tag_errors)
    for depth, neighbours in reversed([*enumerate(sides)]):
        wide = backward(f"step {depth}", errors * gates[depth])
        wide = np.vstack([wide, np.zeros_like(wide[:1])])
        errors += wide[neighbours[:, 2], :WIDTH] + wide[:-1, WIDTH:-WIDTH]
        errors += wide[neighbours[:, 0], -WIDTH:]
    backward("context", errors)
    yield from ((name, slice(None), gradient) for name, gradient in found.items())
    yield "spellings", rows[rows > 0], (spelled.T @ errors)[rows > 0]


def fit(examples: Sequence[Example], known: int, seed: int) -> Weights:
    """By Adam with weight decay, at a rate that falls to nothing."""
    noise = np.random.default_rng(seed)
    weights = untrained(known, context(examples[0].batch).shape[1], noise)
    order = [examples[at] for at in noise.permutation(len(examples))]
    means = {name: np.zeros_like(array) for name, array in weights.items()}
    squares = {name: np.ones_like(array) for name, array in weights.items()}
    for start in range(0, len(order), BATCH):
        rate = RATE * min(1 - start / len(order), (start + 1) / (100 * BATCH))
        for name, rows, gradient in gradients(weights, order[start : start + BATCH], noise):
            means[name][rows] = mean = 0.9 * means[name][rows] + 0.1 * gradient
            squares[name][rows] = square = 0.99 * squares[name][rows] + 0.01 * gradient**2
            weights[name][rows] -= rate * (
                mean / np.sqrt(square + 1e-6) + DECAY * weights[name][rows]
            )
    return weights


def train(corpus: Corpus) -> Tagger:
    draw, tagger, examples = random.Random(0), Tagger(vocabulary(corpus)), []
    for language, prompts in corpus.items():
        variants = Variants(prompts, language, draw)
        for p in prompts:
            plain = example(tagger, language, p.marked, p.question_type, takes_a_yes(p))
            varied = (example(tagger, language, *variants.of(p)) for _ in range(VARIANTS))
            examples += [plain] * AS_WRITTEN + [*varied]
    examples = [each for each in examples if len(each.tags)]
    networks = [fit(examples, len(tagger.vocabulary), seed) for seed in range(NETWORKS)]
    return Tagger(tagger.vocabulary, networks)


def is_right(reader: DefaultReader, prompt: Prompt, language: str) -> tuple[bool, bool]:
    """The type, and the first reply where the prompt lists its answers. Articles do not count."""

    def plain(text: str) -> list[str]:
        said = spoken_form(text).split()
        return [word for word in said if word not in word_class("article", language)] or said

    understood = reader.understand(prompt.text, language)
    answers = [*prompt.answers, *(yes_and_no(language) if takes_a_yes(prompt) else ())]
    first = plain(understood.replies[0].text) if understood.replies else None
    is_answered = not answers or first in map(plain, answers)
    return understood.question_type == prompt.question_type, is_answered


def measure(corpus: Corpus) -> None:
    known = {code: [p for n, p in enumerate(ps) if n % HELD_OUT] for code, ps in corpus.items()}
    reader = DefaultReader(Engines(ModelCache()), Persona(), tagger=train(known))
    print("language  prompts  type   type and first reply")
    for language, prompts in corpus.items():
        right = np.array([is_right(reader, prompt, language) for prompt in prompts[::HELD_OUT]])
        types, both = right[:, 0].mean(), right.all(axis=1).mean()
        print(f"{language:8}  {len(right):7}  {types:.3f}  {both:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measure", action="store_true", help="print figures; write nothing")
    corpus = {language: labelled_prompts(language) for language in packs.languages(TOPIC)}
    if parser.parse_args().measure:
        measure(corpus)
        return
    assert len(classes()) <= 64, "a word's classes must fit in one number"
    train(corpus).save(WEIGHTS / "tagger.npz")
    print(f"Trained on {sum(map(len, corpus.values()))} prompts; the weights are in {WEIGHTS}")


if __name__ == "__main__":
    main()
