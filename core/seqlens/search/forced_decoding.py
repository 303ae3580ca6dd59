"""Forced decoding: what a model makes of a translation that it is given."""

from seqlens.model.protocols import Ids, StepModel, Tokenizer
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Hypothesis, as_matrix
from seqlens.text.subwords import Encoding, join_tokens


def force(
    network: StepModel,
    tokenizer: Tokenizer,
    source: Ids,
    target: Encoding,
    settings: SearchSettings,
) -> Hypothesis:
    """Score `target`, whole or a prefix, token by token in one teacher-forced pass."""
    logprobs, attention = network.teacher_force(source, (tokenizer.start_id, *target.ids[:-1]))
    chosen = logprobs[range(len(target.ids)), list(target.ids)].tolist()
    is_known = tokenizer.unknown_id not in target.ids  # if not, only the tokens have the letters
    return Hypothesis(
        text=tokenizer.decode(target.ids) if is_known else join_tokens(target.tokens),
        tokens=target.tokens,
        ids=target.ids,
        token_logprobs=tuple(chosen),
        logprob=sum(chosen),
        score=sum(chosen) / settings.divisor(len(chosen)),
        finished=target.ids[-1] == tokenizer.end_id,
        attention=None if attention is None else as_matrix(attention),
    )
