"""How much memory a run takes, and keeping that low."""

import os

from seqlens.architecture import RecurrentArchitecture, Shape, count_parameters
from seqlens.training.recipe import Recipe

_KERNELS = "64"

_PROCESS = 700e6  # Python, torch and its kernels
_A_PAIR = 900  # its text, its key and its ids
_A_PARAMETER = (
    4 * 9
)  # weight, gradient, two moments, and their copies while a checkpoint is written
_A_LAYER = 4 * 60  # for each token and unit of width: the gates, their gradients and the work space


def limit_kernel_cache() -> None:
    """Keep fewer of oneDNN's kernels. It must come before the process first runs a model.

    oneDNN keeps one, with its work space, for each of the last 1,024 shapes of batch, which comes
    to gigabytes.
    """
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, _KERNELS)


def peak_bytes(recipe: Recipe, pairs: int, tokens_per_pair: float, longest: int) -> float:
    """An estimate of the most that the run's process holds. `longest` is a source, in tokens."""
    architecture = recipe.architecture
    parameters = count_parameters(architecture, recipe.vocabulary, recipe.vocabulary)
    tokens = min(recipe.batch_tokens, pairs * tokens_per_pair)
    activations = tokens * _bytes_a_token(architecture, longest)
    return _PROCESS + _A_PAIR * pairs + _A_PARAMETER * parameters + activations


def _bytes_a_token(shape: Shape, longest: int) -> float:
    if not isinstance(shape, RecurrentArchitecture):  # a source token comes with each target token
        a_layer = 40 * shape.width + 5 * shape.feed_forward + 9 * shape.heads * longest
        return 4 * a_layer * shape.layers
    # Additive attention keeps a vector for every pair of a target and a source token.
    attended = longest * (shape.width if shape.attention == "additive" else 4)
    return _A_LAYER * shape.width * (shape.layers + 0.5) + 4 * attended
