"""Small feed-forward networks, trained by scikit-learn and run by numpy alone."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skillsleuth.explorer.questions.features import Matrix
from skillsleuth.explorer.questions.tagger import sigmoid


@dataclass(frozen=True)
class Network:
    """One hidden layer between named inputs and named outputs."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    hidden_weights: Matrix
    hidden_bias: Matrix
    output_weights: Matrix
    output_bias: Matrix

    @classmethod
    def load(cls, path: Path) -> "Network":
        with np.load(path) as saved:
            names = (tuple(saved[key].tolist()) for key in ("inputs", "outputs"))
            layers = (saved[f"arr_{index}"].astype(np.float32) for index in range(4))
            return cls(next(names), next(names), *layers)

    def save(self, path: Path) -> None:
        layers = (self.hidden_weights, self.hidden_bias, self.output_weights, self.output_bias)
        halved = (layer.astype(np.float16) for layer in layers)
        np.savez_compressed(path, *halved, inputs=self.inputs, outputs=self.outputs)

    def run_dense(self, values: Matrix) -> Matrix:
        """Logits through a sigmoid layer, as in the paper."""
        return self._output(sigmoid(values @ self.hidden_weights + self.hidden_bias))

    def _output(self, hidden: Matrix) -> Matrix:
        return hidden @ self.output_weights + self.output_bias
