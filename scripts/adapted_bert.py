"""BERT with low-rank adapters (Hu et al., 2021) and a head, for train_facts.py. It needs PyTorch.

It computes in bfloat16, which on a recent CPU is five times as fast as float32.
"""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

RANK = 32
HALF = torch.bfloat16
PRIOR = -3.5  # most sentences lack most labels


class _AdaptedProduct(torch.autograd.Function):
    """The product with merged weights, whose gradient is taken for the adapter alone."""

    @staticmethod
    def forward(context, x, weight, bias, up, down):
        up, down = up.to(HALF), down.to(HALF)
        merged = torch.addmm(weight, up, down)
        context.save_for_backward(x, merged, up, down)
        return functional.linear(x, merged, bias)

    @staticmethod
    def backward(context, gradient):
        x, merged, up, down = context.saved_tensors
        gradient = gradient.contiguous()
        for_up, for_down = gradient.T @ (x @ down.T), (gradient @ up).T @ x
        return gradient @ merged, None, None, for_up.float(), for_down.float()


class AdaptedLinear(nn.Module):
    """Several layers with one input become one."""

    def __init__(self, weights: dict[str, Tensor], *names: str) -> None:
        super().__init__()
        self.names = [f"{name}.weight" for name in names]
        self.weight = torch.cat([weights[name] for name in self.names]).to(HALF)
        self.bias = torch.cat([weights[f"{name}.bias"] for name in names]).to(HALF)
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(RANK, inputs) * 0.6 / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, x: Tensor) -> Tensor:
        return _AdaptedProduct.apply(x, self.weight, self.bias, self.up, self.down)


class AdaptedBert(nn.Module):
    def __init__(self, folder: Path, outputs: int) -> None:
        super().__init__()
        self.shape = json.loads((folder / "config.json").read_bytes())
        self.frozen = load_file(folder / "model.safetensors")
        self.layers = nn.ModuleList(map(self._layer, range(self.shape["num_hidden_layers"])))
        self.head = nn.Linear(2 * self.shape["hidden_size"], outputs)
        nn.init.zeros_(self.head.weight)
        nn.init.constant_(self.head.bias, PRIOR)

    def forward(self, rows: list[list[int]]) -> Tensor:
        """The log-odds of each output, for each row of token ids."""
        ids = nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), batch_first=True)
        count, length = ids.shape
        padding = torch.arange(length) >= torch.tensor(list(map(len, rows)))[:, None]
        x = (
            self.frozen["embeddings.word_embeddings.weight"][ids]
            + self.frozen["embeddings.position_embeddings.weight"][:length]
            + self.frozen["embeddings.token_type_embeddings.weight"][0]
        )
        x = self._norm(x, "embeddings").to(HALF).flatten(0, 1)
        heads, unseen = self.shape["num_attention_heads"], padding[:, None, None] * -1e4
        for index, (project, mix, widen, narrow) in enumerate(self.layers):
            q, k, v = project(x).float().view(count, length, 3, heads, -1).permute(2, 0, 3, 1, 4)
            attended = (q @ k.mT / q.shape[-1] ** 0.5 + unseen).softmax(-1) @ v
            attended = attended.transpose(1, 2).reshape(x.shape).to(HALF)
            x = self._norm(x + mix(attended), f"encoder.layer.{index}.attention.output")
            x = self._norm(x + narrow(functional.gelu(widen(x))), f"encoder.layer.{index}.output")
        states, padding = x.float().view(count, length, -1), padding[..., None]
        mean = states.masked_fill(padding, 0).sum(1) / (~padding).sum(1)
        pooled = torch.cat([mean, states.masked_fill(padding, -9).amax(1)], 1)
        return self.head(functional.dropout(pooled, 0.1, self.training))

    def adapter(self) -> dict[str, Tensor]:
        """Views of all that is trained, by the names that language/encoder.py reads."""
        named = {"head.weight": self.head.weight.data, "head.bias": self.head.bias.data}
        for linear in (linear for layer in self.layers for linear in layer):
            for name, up in zip(linear.names, linear.up.data.chunk(len(linear.names)), strict=True):
                named |= {f"{name}.up": up, f"{name}.down": linear.down.data}
        return named

    def _layer(self, index: int) -> nn.ModuleList:
        name = f"encoder.layer.{index}"
        projections = (f"{name}.attention.self.{each}" for each in ("query", "key", "value"))
        others = (f"{name}.{each}.dense" for each in ("attention.output", "intermediate", "output"))
        return nn.ModuleList(
            [
                AdaptedLinear(self.frozen, *projections),
                *(AdaptedLinear(self.frozen, other) for other in others),
            ]
        )

    def _norm(self, x: Tensor, name: str) -> Tensor:
        scale, shift = (
            self.frozen[f"{name}.LayerNorm.{p}"].to(x.dtype) for p in ("weight", "bias")
        )
        return functional.layer_norm(x, x.shape[-1:], scale, shift, self.shape["layer_norm_eps"])
