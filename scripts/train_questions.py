#!/usr/bin/env python3
"""Retrain the question readers from the corpus; with --measure, cross-validate each part instead.

Run it with .venv/bin/python after changing the prompts, the cues or the features.
"""

import argparse
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import MultiLabelBinarizer

from skillsleuth.corpora.personas import Persona
from skillsleuth.corpora.questions import WEIGHTS, Prompt, labelled_prompts
from skillsleuth.explorer.questions.candidates import Candidate, find_options
from skillsleuth.explorer.questions.clauses import read_clauses
from skillsleuth.explorer.questions.default import DefaultReader, Models
from skillsleuth.explorer.questions.network import Network, sigmoid
from skillsleuth.explorer.questions.paper import PaperModels, PaperReader, keyword_vector
from skillsleuth.explorer.questions.parsing import parse_response, type_by_rules, type_features
from skillsleuth.explorer.questions.ranker import Ranker
from skillsleuth.explorer.questions.signatures import SignatureClassifier, signature
from skillsleuth.explorer.questions.understanding import QuestionReader, QuestionType
from skillsleuth.language.engines import Engines
from skillsleuth.language.tagging import Tagged, load_tagger
from skillsleuth.language.text import words
from skillsleuth.net.models import ModelCache

FOLDS = 5
RANKER_PENALTY = 1.5
ENGINES = Engines(ModelCache())
Features = Callable[[Prompt], Sequence[str]]


def plain(text: str) -> str:
    said = words(text)
    return " ".join([word for word in said if word not in ("a", "an", "the")] or said)


def is_answer(reply: str, prompt: Prompt) -> bool:
    return plain(reply) in map(plain, prompt.answers)


@cache
def tagged(text: str) -> list[Tagged]:
    return load_tagger("spacy", ENGINES)(text)


def as_network(model: MLPClassifier, inputs: Sequence[str], outputs: Sequence[str]) -> Network:
    layers = (model.coefs_[0], model.intercepts_[0], model.coefs_[1], model.intercepts_[1])
    return Network(tuple(inputs), tuple(outputs), *(layer.astype(np.float32) for layer in layers))


def encode(rows: Sequence[Sequence[str]]) -> tuple[list[str], csr_matrix]:
    """A feature that is seen only once could only be learned by heart, so it is left out."""
    counts = Counter(name for row in rows for name in set(row))
    names = sorted(name for name, count in counts.items() if count > 1)
    encoder = MultiLabelBinarizer(classes=names, sparse_output=True)
    matrix = encoder.fit_transform([{name for name in row if counts[name] > 1} for row in rows])
    return names, matrix.astype(np.float64)


def fit_network(rows: Sequence[Sequence[str]], labels: Sequence[object]) -> Network:
    names, matrix = encode(rows)
    model = MLPClassifier((32,), alpha=0.5, learning_rate_init=0.003, max_iter=25, random_state=0)
    model.fit(matrix, labels)
    return as_network(model, names, [str(label) for label in model.classes_[-model.n_outputs_ :]])


def labelled_candidates(prompts: Sequence[Prompt]) -> tuple[list, np.ndarray, np.ndarray]:
    """Each candidate's features, whether it is an answer, and the number of its option."""
    options = [(p, option) for p in prompts for option in find_options(read_clauses(p.text))]
    rows, right, groups = zip(
        *(
            (found.features, is_answer(found.text, p) or is_answer(found.span, p), number)
            for number, (p, option) in enumerate(options)
            for found in option.candidates
        ),
        strict=True,
    )
    return list(rows), np.array(right), np.array(groups)


def train_ranker(prompts: Sequence[Prompt]) -> Ranker:
    """Maximise the share of each option's right candidates, or of "none" if it has none."""
    rows, right, groups = labelled_candidates(prompts)
    names, matrix = encode(rows)
    has_none = np.bincount(groups, right) == 0

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(matrix @ weights)
        total = np.bincount(groups, odds) + 1
        wanted = np.bincount(groups, odds * right) + has_none
        loss = np.log(total / wanted).sum() + RANKER_PENALTY * weights @ weights / 2
        errors = odds / total[groups] - odds * right / wanted[groups]
        return loss, matrix.T @ errors + RANKER_PENALTY * weights

    fitted = minimize(loss_and_gradient, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    return Ranker(dict(zip(names, fitted.x.tolist(), strict=True)))


def train_classifier(prompts: Sequence[Prompt], features: Features) -> Network:
    return fit_network([*map(features, prompts)], [prompt.question_type for prompt in prompts])


def train_default(prompts: Sequence[Prompt], ranker: Ranker) -> Models:
    return Models(
        ranker, train_classifier(prompts, lambda p: type_features(parse_response(p.text, ranker)))
    )


class NetworkRanker:
    """For comparison: a feed-forward network that scores each candidate on its own."""

    def __init__(self, prompts: Sequence[Prompt]) -> None:
        self._network = fit_network(*labelled_candidates(prompts)[:2])

    def shares(self, candidates: Sequence[Candidate]) -> list[float]:
        logits = self._network.run_sparse([candidate.features for candidate in candidates])
        return sigmoid(logits)[:, 0].tolist()


def train_paper(prompts: Sequence[Prompt]) -> PaperModels:
    signatures = [signature(tagged(prompt.text)) for prompt in prompts]
    classifier = SignatureClassifier(signatures, [prompt.question_type for prompt in prompts])
    mixed = [prompt for prompt in prompts if prompt.question_type == QuestionType.MIXED]
    nouns = sorted({w.lower() for p in mixed for w, tag in tagged(p.text) if tag.startswith("NN")})
    encoder = MultiLabelBinarizer()
    answers = encoder.fit_transform([{" ".join(words(a)) for a in p.answers} for p in mixed])
    # The paper's settings: 35 sigmoid nodes, a learning rate of 0.85 and a tolerance of 0.05.
    model = MLPClassifier(
        (35,), "logistic", solver="sgd", learning_rate_init=0.85, tol=0.05, random_state=0
    )
    model.fit([keyword_vector(nouns, prompt.text) for prompt in mixed], answers)
    return PaperModels(classifier, as_network(model, nouns, encoder.classes_))


def tag_features(prompt: Prompt) -> list[str]:
    tags = ("^", *signature(tagged(prompt.text)), "$")
    return [" ".join(tags[i : i + size]) for size in (1, 2, 3) for i in range(len(tags))]


def word_features(prompt: Prompt) -> list[str]:
    said = ["^", *words(prompt.text), prompt.text[-1]]
    return [" ".join(said[i : i + size]) for size in (1, 2) for i in range(len(said))]


def judge_types(train: Sequence[Prompt], test: Sequence[Prompt], ranker: Ranker) -> Iterator:
    """The other ways of telling the type, each with whether it was right."""

    def default_features(prompt: Prompt) -> list[str]:
        return type_features(parse_response(prompt.text, ranker))

    guesses = {"clause rules alone": [type_by_rules(parse_response(p.text, ranker)) for p in test]}
    for name, features in {
        "network on words": word_features,
        "network on tags": tag_features,
        "default, with tags": lambda prompt: default_features(prompt) + tag_features(prompt),
    }.items():
        network = train_classifier(train, features)
        best = network.run_sparse([*map(features, test)]).argmax(axis=1)
        guesses[name] = [network.outputs[index] for index in best]
    known, unseen = (ENGINES.embedder.embed([p.text for p in some]) for some in (train, test))
    model = LogisticRegression(C=10, max_iter=500).fit(known, [p.question_type for p in train])
    guesses["regression on embeddings"] = model.predict(unseen)
    for name, types in guesses.items():
        for prompt, guess in zip(test, types, strict=True):
            yield f"type: {name}", guess == prompt.question_type


def judge_reader(name: str, reader: QuestionReader, test: Sequence[Prompt]) -> Iterator:
    for prompt in test:
        started = time.process_time()
        understanding = reader.understand(prompt.text)
        yield f"milliseconds a prompt: {name}", 1000 * (time.process_time() - started)
        yield f"type: {name}", understanding.question_type == prompt.question_type
        replies = [reply.text for reply in understanding.replies]
        if prompt.answers:
            right = bool(replies) and is_answer(replies[0], prompt)
            yield f"first reply: {name}", right
            yield f"first reply: {name}, {prompt.question_type}", right
        if prompt.question_type != QuestionType.BINARY and not understanding.number_range:
            for answer in prompt.answers[:10]:
                yield f"answers among the replies: {name}", plain(answer) in map(plain, replies)


def measure(prompts: Sequence[Prompt]) -> None:
    results = defaultdict(list)
    for fold in range(FOLDS):
        test = prompts[fold::FOLDS]
        train = [prompt for index, prompt in enumerate(prompts) if index % FOLDS != fold]
        models = train_default(train, train_ranker(train))
        other = DefaultReader(ENGINES, Persona(), train_default(train, NetworkRanker(train)))
        paper = PaperReader(ENGINES, Persona(), models=train_paper(train))
        for name, value in (
            *judge_reader("default", DefaultReader(ENGINES, Persona(), models), test),
            *judge_reader("network as ranker", other, test),
            *judge_reader("paper", paper, test),
            *judge_types(train, test, models.ranker),
        ):
            results[name].append(value)
    print(f"{len(prompts)} prompts, {FOLDS} folds")
    for name, values in sorted(results.items()):
        print(f"{np.mean(values):.3f}  {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measure", action="store_true", help="print figures; write nothing")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is the regulariser
    prompts = labelled_prompts()
    if arguments.measure:
        measure(prompts)
        return
    models, paper = train_default(prompts, train_ranker(prompts)), train_paper(prompts)
    models.ranker.save(WEIGHTS / "ranker.npz")
    models.classifier.save(WEIGHTS / "classifier.npz")
    paper.classifier.save(WEIGHTS / "paper_signatures.npz")
    paper.network.save(WEIGHTS / "paper_network.npz")
    print(f"Trained on {len(prompts)} prompts; the weights are in {WEIGHTS}")


if __name__ == "__main__":
    main()
