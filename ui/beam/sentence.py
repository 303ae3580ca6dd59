"""The sentence bar of the beam pages, whose examples belong to the model that is picked."""

from seqlens.model.config import TrainingData
from seqlens.search.translator import Translator
from ui.examples import beam_examples, opening_for_beams, opening_sentence
from ui.state import current
from ui.state.common import ModelState
from ui.widgets.controls import sentence_bar


def beam_sentence_bar(*, compares_widths: bool = False) -> tuple[Translator, list[str]]:
    return sentence_bar(_examples, _opening if compares_widths else opening_sentence)


# Both are called after the picker, which may have replaced a model that is gone.
def _examples(data: TrainingData) -> dict[str, str]:
    return beam_examples(data, current(ModelState).model)


def _opening(data: TrainingData) -> str:
    return opening_for_beams(data, current(ModelState).model)
