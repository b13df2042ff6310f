#!/usr/bin/env python3
"""Train the paper's question reader on the English prompts. Run it with .venv/bin/python.

With --measure it saves nothing, and prints the experiments of docs/explanations/questions.md.
"""

import argparse
import random
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from statistics import mean

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from skillsleuth.corpora.questions import WEIGHTS, Prompt, labelled_prompts
from skillsleuth.explorer.questions.network import Network
from skillsleuth.explorer.questions.paper import keyword_vector, predicted
from skillsleuth.explorer.questions.signatures import (
    ResponseClassifier,
    Signature,
    SignatureClassifier,
    joined,
    passage,
    signature,
)
from skillsleuth.explorer.questions.understanding import QuestionType
from skillsleuth.language.engines import Engines
from skillsleuth.language.tagging import load_tagger
from skillsleuth.language.text import sentences, words
from skillsleuth.net.models import ModelCache

EPOCHS = 400
FOLDS = 5
PER_TYPE = 200  # in the paper's corpus

Prompts = Sequence[Prompt]
Method = Callable[[Prompts, Prompts], Sequence[str]]  # learns from the first, types the second

tagged = cache(load_tagger("spacy", Engines(ModelCache())))


@cache
def signatures(prompt: Prompt) -> list[Signature]:
    return [signature(tagged(sentence)) for sentence in sentences(prompt.text)]


def labelled_sentences(prompt: Prompt) -> Iterator[tuple[Signature, str]]:
    """Those whose own type follows from the prompt's. What comes before a question is NULL."""
    kind, parts, tags = prompt.question_type, sentences(prompt.text), signatures(prompt)
    if kind == QuestionType.STATEMENT or len(parts) == 1:
        asking = list(range(len(parts)))
    elif kind == QuestionType.INSTRUCTION:
        asking = [i for i, part in enumerate(parts) if any(a in part for a in prompt.answers)]
    else:
        asking = [i for i, part in enumerate(parts) if part.endswith("?")]
        if kind == QuestionType.MIXED or asking != [len(parts) - 1]:
            return
    yield from ((tags[index], kind) for index in asking)
    yield from ((each, "statement") for each in tags[: min(asking, default=0)])


def index(rows: Sequence[tuple[Signature, str]]) -> SignatureClassifier:
    return SignatureClassifier(*zip(*dict.fromkeys(rows), strict=True))


def train_classifier(prompts: Prompts) -> ResponseClassifier:
    longer = [prompt for prompt in prompts if len(signatures(prompt)) > 1]
    return ResponseClassifier(
        index([row for prompt in prompts for row in labelled_sentences(prompt)]),
        index([(passage(signatures(prompt))[0], prompt.question_type) for prompt in longer]),
    )


def answers_of(prompt: Prompt) -> set[str]:
    return {" ".join(words(answer)) for answer in prompt.answers}


def train_network(prompts: Prompts) -> Network:
    mixed = [prompt for prompt in prompts if prompt.question_type == QuestionType.MIXED]
    nouns = sorted({w.lower() for p in mixed for w, tag in tagged(p.text) if tag.startswith("NN")})
    encoder = MultiLabelBinarizer()
    answers = encoder.fit_transform(map(answers_of, mixed))
    # The paper's settings: 35 sigmoid nodes and a learning rate of 0.85. Its tolerance of 0.05 is
    # not scikit-learn's `tol`, which would end the training after a dozen epochs.
    model = MLPClassifier((35,), "logistic", solver="sgd", learning_rate_init=0.85, random_state=0)
    model.set_params(max_iter=EPOCHS, n_iter_no_change=EPOCHS)
    model.fit([keyword_vector(nouns, prompt.text) for prompt in mixed], answers)
    layers = (model.coefs_[0], model.intercepts_[0], model.coefs_[1], model.intercepts_[1])
    arrays = (layer.astype(np.float32) for layer in layers)
    return Network(tuple(nouns), tuple(encoder.classes_), *arrays)


def as_shipped(known: Prompts, new: Prompts) -> list[str]:
    classifier = train_classifier(known)
    return [classifier.classify(signatures(prompt))[0] for prompt in new]


def whole_responses(known: Prompts, new: Prompts) -> list[str]:
    classifier = index([(joined(signatures(each)), each.question_type) for each in known])
    return [classifier.classify(joined(signatures(prompt)))[0] for prompt in new]


def as_printed(by_entry: bool) -> Method:
    """No punctuation. Appendix B's text divides by the target's patterns, its example not."""

    def bare(prompt: Prompt) -> Signature:
        return tuple(tag for tag in joined(signatures(prompt)) if tag[0].isalpha())

    def method(known: Prompts, new: Prompts) -> list[str]:
        entries = list(map(bare, known))
        classifier = SignatureClassifier(entries, [each.question_type for each in known])
        sizes = [max(1, len(tags) * (len(tags) + 1) // 2) if by_entry else 1 for tags in entries]
        nearest = ((classifier.shared_patterns(bare(each)) / sizes).argmax() for each in new)
        return [known[place].question_type for place in nearest]

    return method


def linear(tokens: Callable[[Prompt], Sequence[str]]) -> Method:
    """A trained classifier on runs of up to four tokens: how much they can tell."""

    def runs(prompt: Prompt) -> list[str]:
        line = ["<", *tokens(prompt), ">"]
        return [" ".join(line[i : i + n]) for n in range(1, 5) for i in range(len(line) - n + 1)]

    def method(known: Prompts, new: Prompts) -> list[str]:
        model = make_pipeline(TfidfVectorizer(analyzer=runs), LinearSVC(random_state=0))
        return list(model.fit(known, [each.question_type for each in known]).predict(new))

    return method


def of_each_type(prompts: Prompts, count: int) -> list[Prompt]:
    return [
        p for kind in QuestionType for p in [p for p in prompts if p.question_type == kind][:count]
    ]


def folds(prompts: Prompts) -> Iterator[tuple[Prompts, Prompts]]:
    for fold in range(FOLDS):
        yield [p for i, p in enumerate(prompts) if i % FOLDS != fold], prompts[fold::FOLDS]


def held_out(method: Method, prompts: Prompts) -> list[tuple[str, str]]:
    """Each prompt's type, and the type that it is given when it is not in the corpus."""
    return [
        (prompt.question_type, kind)
        for known, new in folds(prompts)
        for prompt, kind in zip(new, method(known, new), strict=True)
    ]


def measure(prompts: Prompts) -> None:
    # Like the paper's: bare questions, of one sentence or a mixed two, as many of each type.
    bare = [p for p in prompts if len(signatures(p)) == 1 + (p.question_type == "mixed")]
    bare = of_each_type(bare, PER_TYPE)
    methods = {
        "Appendix B's text": as_printed(by_entry=False),
        "Appendix B's example": as_printed(by_entry=True),
        "Our similarity, on the whole text": whole_responses,
        "As shipped": as_shipped,
        "Linear, on tags": linear(lambda prompt: joined(signatures(prompt))),
    }
    print(f"{'':34} all {len(prompts)}, held out; bare {len(bare)}, held out; bare, in the corpus")
    for name, method in methods.items():
        seen = list(zip((p.question_type for p in bare), method(bare, bare), strict=True))
        trials = held_out(method, prompts), held_out(method, bare), seen
        print(f"{name:34}", *(f"{mean(a == b for a, b in trial):.2f}" for trial in trials))
    confusion = Counter(held_out(as_shipped, prompts))
    print(f"{'As shipped, taken for':22}", *(f"{kind:>11}" for kind in QuestionType))
    for kind in QuestionType:
        row = [confusion[kind, taken] for taken in QuestionType]
        print(f"{kind:22}", *(f"{count / sum(row):11.2f}" for count in row))


def measure_network(prompts: Prompts) -> None:
    mixed = [prompt for prompt in prompts if prompt.question_type == "mixed" and prompt.answers]
    known, new = next(folds(mixed))
    network = train_network(known)
    right = mean(predicted(network, each.text)[0].text in answers_of(each) for each in new)
    possible = mean(not answers_of(each).isdisjoint(network.outputs) for each in new)
    print(f"Of {len(new)} mixed: {right:.2f} answered, {possible:.2f} have an answer in the corpus")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measure", action="store_true")
    warnings.simplefilter("ignore", ConvergenceWarning)
    prompts = labelled_prompts()
    if parser.parse_args().measure:
        random.Random(0).shuffle(prompts)
        measure(prompts)
        measure_network(prompts)
        return
    classifier = train_classifier(prompts)
    classifier.sentences.save(WEIGHTS / "paper_signatures.npz")
    classifier.passages.save(WEIGHTS / "paper_passages.npz")
    train_network(prompts).save(WEIGHTS / "paper_network.npz")
    print(f"Trained on {len(prompts)} prompts; the weights are in {WEIGHTS}")


if __name__ == "__main__":
    main()
