"""Corpus BLEU and chrF, as sacrebleu computes them."""

from collections.abc import Sequence
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from sacrebleu.metrics import BLEU, CHRF

from seqlens.errors import SeqlensError
from seqlens.text.scripts import counts_by_character

References = Sequence[Sequence[str]]  # for each sentence, all its references


class Scores(NamedTuple):
    bleu: float
    chrf: float
    exact: float  # per cent of outputs that equal a reference
    signature: str  # of BLEU


def tokenizer_for(references: References) -> str:
    """BLEU's tokenizer: 13a, or characters where spaces do not separate words."""
    sample = " ".join(sentence[0] for sentence in islice(references, 200))
    return "char" if counts_by_character(sample) else "13a"


def reference_streams(references: References) -> list[Any]:
    """sacrebleu's layout: one stream for each nth reference, with None where there is none."""
    return [list(stream) for stream in zip_longest(*references)]


def corpus_scores(hypotheses: Sequence[str], references: References) -> Scores:
    if len(hypotheses) != len(references):
        raise SeqlensError(
            f"There are {len(hypotheses):,} hypotheses but references for {len(references):,}."
        )
    streams = reference_streams(references)
    bleu = BLEU(tokenize=tokenizer_for(references), force=True)
    exact = sum(h in r for h, r in zip(hypotheses, references, strict=True))
    return Scores(
        bleu.corpus_score(hypotheses, streams).score,
        CHRF().corpus_score(hypotheses, streams).score,
        100 * exact / len(hypotheses),
        str(bleu.get_signature()),
    )
