"""Fit the linear model that picks the sentences for a screened model of facts/models.toml.

Run: .venv/bin/python scripts/train_screen.py

It also learns from the words' vectors, which are then folded into their weights. So it knows common
words that no example holds, at no cost in use.
"""

from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from wordfreq import top_n_list

from skillsleuth.corpora.examples import Example, examples
from skillsleuth.corpora.facts import fact_models, fold, labels
from skillsleuth.detectors.facts.screen import ROWS, rows, word_row
from skillsleuth.language.engines import Engines
from skillsleuth.language.text import tidy
from skillsleuth.net.models import ModelCache

# The share of ordinary sentences that may pass. Speech that passes for one label is read for all.
# A crawl reads far more descriptions than an audit reads speech, and they are put more plainly.
SPEECH, SPEECH_FOR_EACH = 0.4, 0.03
DESCRIPTION = {
    "disclaimer": 0.02,
    "link": 0.02,
    "toxic": 0.03,
    "topic": 0.004,
    "asks": 0.006,
    "rating": 0.004,
    "health_info": 0.006,
}
DESCRIPTION_FOR_OTHERS = 0.0015
WORDS, DIMENSIONS, VECTOR_WEIGHT = 24_000, 128, 3
FOLDS = 3


def features(corpus: list[Example]) -> csr_matrix:
    found = [rows(fold(tidy(example.text))) for example in corpus]
    values = np.concatenate([np.full(len(each), len(each) ** -0.5) for each in found])
    ends = np.cumsum([0, *map(len, found)])
    return csr_matrix((values, np.concatenate(found), ends), shape=(len(corpus), ROWS))


def word_vectors(language: str) -> tuple[list[int], np.ndarray]:
    """The rows of the commonest words, and their vectors."""
    words = {word_row(word): word for word in reversed(top_n_list(language, WORDS))}
    vectors = Engines(ModelCache()).embedder_for(language).embed(list(words.values()))
    vectors -= vectors.mean(axis=0)
    main_axes = np.linalg.svd(vectors, full_matrices=False)[2][:DIMENSIONS]
    return list(words), VECTOR_WEIGHT * vectors @ main_axes.T


def choose_thresholds(
    unseen: np.ndarray, ordinary: np.ndarray, truth: np.ndarray
) -> dict[str, np.ndarray]:
    """From each example's scores when it was left out. It prints the share of each label kept."""
    together = np.quantile(ordinary.max(axis=1), 1 - SPEECH)
    speech = np.minimum(together, np.quantile(ordinary, 1 - SPEECH_FOR_EACH, axis=0))
    shares = (DESCRIPTION.get(label, DESCRIPTION_FOR_OTHERS) for label in labels())
    description = np.array([np.quantile(ordinary[:, at], 1 - s) for at, s in enumerate(shares)])
    for at, label in enumerate(labels()):
        own = unseen[truth[:, at]]
        kept = (own >= speech).any(axis=1).mean(), (own[:, at] >= description[at]).mean()
        print(f"{label:12} {kept[0]:4.0%} in speech, {kept[1]:4.0%} in a description")
    return {"speech": speech, "description": description}


def fit(language: str, file: Path) -> None:
    corpus = [example for example in examples(language) if not example.is_held_out]
    own = [{label.partition(":")[0] for label in example.labels} for example in corpus]
    truth = np.array([[label in each for label in labels()] for each in own])
    x, (word_rows, vectors) = features(corpus), word_vectors(language)
    x = hstack([x, csr_matrix(x[:, word_rows] @ vectors)]).tocsr()
    model = OneVsRestClassifier(LogisticRegression(C=10, solver="liblinear", tol=1e-2))
    folds = KFold(FOLDS, shuffle=True, random_state=0)
    unseen = cross_val_predict(model, x, truth, cv=folds, method="decision_function")
    fitted = model.fit(x, truth).estimators_

    weights, of_vectors = np.split(np.array([each.coef_[0] for each in fitted]).T, [ROWS])
    weights[word_rows] += vectors @ of_vectors
    scales = 127 / np.abs(weights).max(axis=0)
    intercepts = np.array([each.intercept_[0] for each in fitted])
    ordinary = unseen[["ordinary" in example.file for example in corpus]]
    least = {
        source: (thresholds - intercepts) * scales
        for source, thresholds in choose_thresholds(unseen, ordinary, truth).items()
    }
    table = np.round(weights * scales).astype(np.int8)
    np.savez_compressed(file, labels=list(labels()), weights=table, **least)


if __name__ == "__main__":
    for screened in fact_models():
        if screened.screen:
            fit(screened.only, screened.screen)
