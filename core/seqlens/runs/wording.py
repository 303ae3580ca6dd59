"""Facts about a run in words, alike on the page and on the command line."""

from seqlens.runs.run import Sizes
from seqlens.training.recipe import Budget


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"


def describe_budget(budget: Budget) -> str:
    ((unit, amount),) = budget.model_dump(exclude_none=True).items()
    return f"{amount:,.10g} {unit.removesuffix('s') if amount == 1 else unit}"


def describe_sizes(sizes: Sizes) -> str:
    source, target = sizes.vocabularies
    caveat = "" if sizes.held_out else " No pair could be held out: scores are of training pairs."
    dropped = f"{sizes.too_long:,} dropped as too long"
    if sizes.unwritable:
        dropped += f", {sizes.unwritable:,} for characters that the model cannot write"
    return (
        f"{sizes.pairs:,} training pairs ({dropped}), vocabularies "
        f"of {source:,} and {target:,} pieces, {sizes.parameters:,} parameters.{caveat}"
    )


def rough_duration(seconds: float) -> str:
    """An estimate, to no more digits than it deserves."""
    return f"about {duration(max(10, round(seconds, -1)))}"
