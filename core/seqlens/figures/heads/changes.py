"""The data of head_changes.js: what switching off some heads does to a translation."""

import math
from typing import Any

from seqlens.analysis.ablation import Ablation
from seqlens.text.words import piece_label


def changes_data(ablation: Ablation) -> dict[str, Any]:
    """Both translations, and each token of the first with its probability before and after."""
    best = ablation.before.best
    tokens = zip(best.tokens, best.token_logprobs, ablation.token_logprobs, strict=True)
    return {
        "off": [head.code for head in ablation.heads],
        "before": best.text,
        "after": ablation.after.text,
        "isCutOff": not ablation.after.best.finished,
        "tokens": [[piece_label(t), math.exp(was), math.exp(now)] for t, was, now in tokens],
    }
