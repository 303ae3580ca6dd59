"""The optimisers: AdamW, and Muon for the matrices between the embeddings."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from seqlens.training.recipe import Recipe

_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # Jordan et al. 2024
_ADAM_SIZE = 0.2  # the root mean square of a usual Adam step, so that one rate serves both


def make_optimizer(network: nn.Module, recipe: Recipe) -> torch.optim.AdamW:
    matrices = [p for p in network.parameters() if p.dim() > 1]
    vectors = [p for p in network.parameters() if p.dim() == 1]
    groups: list[dict[str, Any]] = [{"params": matrices}, {"params": vectors, "weight_decay": 0.0}]
    settings: dict[str, Any] = {
        "lr": recipe.learning_rate,
        "betas": (0.9, 0.98),
        "weight_decay": recipe.weight_decay,
        "fused": True,
    }
    if recipe.optimizer == "adamw":
        return torch.optim.AdamW(groups, **settings)
    tables = {m.weight for m in network.modules() if isinstance(m, nn.Embedding)}
    hidden = [p for p in matrices if p not in tables and min(p.shape) > 1]
    return Muon(hidden, getattr(torch, recipe.precision), groups, **settings)


class Muon(torch.optim.AdamW):
    """AdamW, except that the `hidden` matrices step along their orthogonalised momentum.

    Torch's own Muon always computes in bfloat16, which most laptop processors only emulate.
    """

    def __init__(
        self, hidden: list[nn.Parameter], dtype: torch.dtype, *groups: Any, **settings: Any
    ) -> None:
        super().__init__(*groups, **settings)
        self.hidden, self.dtype = hidden, dtype

    @torch.no_grad()
    def step(self, closure: Callable[[], float] | None = None) -> None:  # type: ignore[override]
        rate, decay = self.param_groups[0]["lr"], self.param_groups[0]["weight_decay"]
        for weight in self.hidden:
            if weight.grad is not None:
                momentum = self._nesterov_momentum(weight, weight.grad)
                direction = orthogonalise(momentum.to(self.dtype))
                size = _ADAM_SIZE * max(weight.shape) ** 0.5
                weight.mul_(1 - rate * decay).sub_(direction, alpha=rate * size)
                weight.grad = None  # AdamW passes over it
        super().step(closure)

    def _nesterov_momentum(self, weight: Tensor, gradient: Tensor) -> Tensor:
        state = self.state[weight]
        if not state:  # AdamW looks for a step in every state that it loads
            state.update(step=torch.zeros(()), momentum=torch.zeros_like(weight))
        return gradient.lerp(state["momentum"].lerp_(gradient, 1 - _MOMENTUM), _MOMENTUM)


def orthogonalise(matrix: Tensor) -> Tensor:
    """The matrix with every singular value brought near to 1, by Newton–Schulz iteration."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalise(matrix.T).T
    first, third, fifth = _NEWTON_SCHULZ
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        factor = torch.addmm(gram, gram, gram, beta=third, alpha=fifth)
        matrix = torch.addmm(matrix, factor, matrix, beta=first)
    return matrix
