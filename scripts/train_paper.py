#!/usr/bin/env python3
"""Train the paper's question reader on the English prompts. Run it with .venv/bin/python."""

import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import MultiLabelBinarizer

from skillsleuth.corpora.questions import WEIGHTS, Prompt, labelled_prompts
from skillsleuth.explorer.questions.network import Network
from skillsleuth.explorer.questions.paper import PaperModels, keyword_vector
from skillsleuth.explorer.questions.signatures import SignatureClassifier, signature
from skillsleuth.explorer.questions.understanding import QuestionType
from skillsleuth.language.engines import Engines
from skillsleuth.language.tagging import load_tagger
from skillsleuth.language.text import words
from skillsleuth.net.models import ModelCache


def train_paper(prompts: Sequence[Prompt]) -> PaperModels:
    tagged = load_tagger("spacy", Engines(ModelCache()))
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
    layers = (model.coefs_[0], model.intercepts_[0], model.coefs_[1], model.intercepts_[1])
    arrays = (layer.astype(np.float32) for layer in layers)
    return PaperModels(classifier, Network(tuple(nouns), tuple(encoder.classes_), *arrays))


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    prompts = labelled_prompts()
    models = train_paper(prompts)
    models.classifier.save(WEIGHTS / "paper_signatures.npz")
    models.network.save(WEIGHTS / "paper_network.npz")
    print(f"Trained on {len(prompts)} prompts; the weights are in {WEIGHTS}")


if __name__ == "__main__":
    main()
