"""Signs that a text is not as people write it, which makes its scores incomparable."""

import re
from collections.abc import Sequence

_SAMPLE = 500  # lines
_PIECE = re.compile(r"\w@@(?: |$)|(?:^| )▁\w| ##\w")
_ESCAPE = re.compile(r"&(apos|quot|amp|lt|gt|#\d+);| @-@ ")
_LOOSE_STOP = re.compile(r"\w [.,]( |$)")


def raw_text_notes(outputs: Sequence[str], references: Sequence[str]) -> list[str]:
    """Notes on subword pieces, and on text that a tokenizer has split or escaped."""
    sides = {"output": outputs, "reference": references}
    in_pieces = [name for name, lines in sides.items() if _share(_PIECE, lines) > 0.2]
    if in_pieces:
        effect = "inflates BLEU" if len(in_pieces) == 2 else "cannot match whole words"
        return [
            f"The {' and the '.join(in_pieces)} seem{'s' * (len(in_pieces) == 1)} to be in subword "
            f"pieces (@@, ▁ or ##). Each counts as a word, which {effect}: join them first."
        ]
    return [
        f"The {name} looks tokenised or escaped, as Moses leaves text. BLEU is meant for raw text, "
        "so the score cannot be compared with others: detokenise it first."
        for name, lines in sides.items()
        if _share(_ESCAPE, lines) > 0.05 or _share(_LOOSE_STOP, lines) > 0.5
    ]


def _share(pattern: re.Pattern[str], lines: Sequence[str]) -> float:
    sample = [line for line in lines[:: len(lines) // _SAMPLE + 1] if line]
    return sum(bool(pattern.search(line)) for line in sample) / max(1, len(sample))
