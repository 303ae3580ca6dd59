"""What an outside model's own settings forbid it to write, as BART's summarisers need."""

from collections.abc import Sequence
from typing import NamedTuple


class Rules(NamedTuple):
    """A minimum length and n-gram blocking. They strike tokens out, and change no probability."""

    min_steps: int = 0  # tokens that must be written before the end token
    no_repeat: int = 0  # no run of this many tokens may come twice; 0 allows any
    lead: tuple[int, ...] = ()  # what the decoder is fed first, which counts in such a run

    @property
    def apply(self) -> bool:
        return self.min_steps > 0 or self.no_repeat > 0

    def struck(self, written: Sequence[int], end_id: int) -> set[int]:
        """The tokens that may not follow `written`."""
        ids, size = (*self.lead, *written), self.no_repeat
        last = ids[len(ids) - size + 1 :]
        runs = (ids[i : i + size] for i in range(len(ids) - size + 1 if size else 0))
        repeats = {run[-1] for run in runs if run[:-1] == last}
        return repeats | {end_id} if len(written) < self.min_steps else repeats

    def describe(self) -> str:
        parts = (
            f"to end before {self.min_steps} tokens" if self.min_steps > 0 else "",
            f"to repeat a run of {self.no_repeat}" if self.no_repeat else "",
        )
        return f"This model's own settings forbid it {', or '.join(filter(None, parts))}."


def rules_of(model: object) -> Rules:
    """A model's rules. Most have none."""
    rules: Rules = getattr(model, "rules", Rules())
    return rules
