"""Whether a run fits into this machine's memory."""

import numpy as np
import psutil

from seqlens.errors import SeqlensError
from seqlens.runs.training_corpus import TrainingCorpus
from seqlens.training.memory import peak_bytes
from seqlens.training.recipe import Recipe

_SAMPLE = 3000  # pairs
_TOKEN_BYTES = 3.5  # of text, for a usual vocabulary
_ADVICE = "Fewer tokens a batch, a narrower network or a shorter longest sentence need less."


def memory_needed(recipe: Recipe, corpus: TrainingCorpus) -> float:
    """The estimated peak, in bytes."""
    pairs = [part.splits.train for part in (corpus, *corpus.mixed)]
    sample = [pair for each in pairs for pair in each[:: len(each) // _SAMPLE + 1]] or [("", "")]
    tokens = np.array([[len(side.encode()) / _TOKEN_BYTES + 1 for side in pair] for pair in sample])
    longest = min(recipe.max_length, int(np.quantile(tokens[:, 0], 0.99)))
    return peak_bytes(recipe, sum(map(len, pairs)), float(tokens[:, 1].mean()), longest)


def check_memory(recipe: Recipe, corpus: TrainingCorpus) -> str:
    """A warning if the run needs more than is free now. More than there is at all is refused."""
    needed, memory = memory_needed(recipe, corpus), psutil.virtual_memory()
    need = f"This run needs about {gigabytes(needed)} of memory"
    if needed > memory.total:
        raise SeqlensError(f"{need}, and this machine has {gigabytes(memory.total)}. {_ADVICE}")
    if needed > memory.available:
        return f"{need}, and only {gigabytes(memory.available)} are free now. {_ADVICE}"
    return ""


def gigabytes(size: float) -> str:
    return f"{size / 1e9:,.1f} GB"
