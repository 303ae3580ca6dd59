"""The eight classic faults of a translation model, in words."""

from typing import NamedTuple


class Fault(NamedTuple):
    symptom: str
    cause: str


FAULTS = {
    "future": Fault(
        "The model sees later target tokens.",
        "The decoder's causal mask is missing or is off by one, or the decoder is bidirectional. "
        "In training it then copies the answer, and in decoding there is none to copy.",
    ),
    "padding": Fault(
        "The model changes its answer when the source is padded.",
        "Attention's scores at the padding are not set to −∞, or the encoder runs on over the "
        "padding. Pack the batch, or take each sentence's state at its own last token.",
    ),
    "axis": Fault(
        "The model takes attention's softmax over the wrong axis.",
        "The softmax must run over the source positions, which are the last axis of (batch, T, S). "
        "Over the target's axis it also lets later tokens change earlier steps.",
    ),
    "dropout": Fault(
        "The model answers differently each time.",
        "Dropout is still on. Call model.eval() before decoding, and give "
        "torch.nn.functional.dropout the argument training=self.training.",
    ),
    "softmax": Fault(
        "The model returns probabilities where logits belong.",
        "It ends in a softmax, and cross_entropy takes another. No token can then get much "
        "probability, so the loss stalls at a high value. Return the logits.",
    ),
    "shift": Fault(
        "The model was trained to repeat its input, not to predict the next token.",
        "The inputs and the labels are the same tokens. Feed target[:, :-1], and take the loss "
        "against target[:, 1:].",
    ),
    "source": Fault(
        "The model ignores the source.",
        "Neither the encoder's final state nor attention's context vector reaches the prediction, "
        "so the decoder has learnt to be a language model.",
    ),
    "end": Fault(
        "The model never ends a sentence.",
        "The training targets lack the end token, or the loss ignores it as it does the padding.",
    ),
}
