"""Fit the equivalence filter's few weights on its corpus, and say how well each label is judged.

.venv/bin/python scripts/train_equivalence.py
"""

from collections import Counter

import numpy as np
from sklearn.linear_model import LogisticRegression

from skillsleuth.corpora.equivalence import WEIGHTS, labelled_pairs
from skillsleuth.language.engines import Engines
from skillsleuth.net.models import ModelCache
from skillsleuth.phrasing.equivalence.default import DefaultFilter

# The other labels are for the doubts to catch: such pairs are alike in meaning.
FITTED = ("same", "other")


def fit(features: np.ndarray, same: list[bool]) -> tuple[float, np.ndarray]:
    """The corpus has one author, so a heavy penalty keeps any one feature from taking over.

    Its wrong requests also share more words with their seeds than people's do, which makes the
    cosine, the first feature, look weaker than it is. So that gets a vote equal to the model's.
    A second fit turns the sum into odds.
    """
    spread = features.std(axis=0)
    direction = LogisticRegression(C=0.01).fit(features / spread, same).coef_[0] / spread
    direction /= (features @ direction).std()
    direction[0] += 1 / spread[0]
    scale = LogisticRegression().fit((features @ direction)[:, None], same)
    return scale.intercept_[0], direction * scale.coef_[0, 0]


def main() -> None:
    engines = Engines(ModelCache())
    pairs = list(labelled_pairs())
    fitted = [pair for pair in pairs if pair.label in FITTED]
    judge = DefaultFilter(engines)
    rows = [each.features(engines.embedder) for each in judge.align([p[:2] for p in fitted])]
    bias, slopes = fit(
        np.array([list(row.values()) for row in rows]), [pair.label == "same" for pair in fitted]
    )
    weights = {"bias": bias, **dict(zip(rows[0], slopes, strict=True))}
    lines = [f"{name} = {weight:.2f}\n" for name, weight in weights.items()]
    WEIGHTS.write_text("# Written by scripts/train_equivalence.py.\n" + "".join(lines))

    judge = DefaultFilter(engines)
    scores = zip(pairs, judge.scores([pair[:2] for pair in pairs]), strict=True)
    kept = Counter(pair.label for pair, score in scores if score >= judge.threshold)
    for label, count in Counter(pair.label for pair in pairs).most_common():
        print(f"{label:<10}{kept[label]:>4} of {count:>3} kept")


if __name__ == "__main__":
    main()
