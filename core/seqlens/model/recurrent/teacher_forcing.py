"""Teacher forcing, token by token: which inputs the recurrent decoder is fed."""

from torch import Tensor

from seqlens.model.recurrent.attention import Memory
from seqlens.model.recurrent.decoder import Decoder, State
from seqlens.model.tokens import mix_inputs


def choose_inputs(
    decoder: Decoder, state: State, memory: Memory, target: Tensor, forced: Tensor
) -> Tensor:
    """The reference where `forced`, else the decoder's own last prediction."""

    def advance(tokens: Tensor) -> Tensor:
        nonlocal state
        decoded, state = decoder.step(tokens, state, memory)
        return decoded.features

    return mix_inputs(target, forced, advance, decoder.logits)
