"""The shipped slides by name: the function that works each one out, and the models that it runs."""

from collections.abc import Callable
from typing import NamedTuple

from seqlens.lecture.case import Case, Exercise
from seqlens.lecture.english import BACK
from seqlens.lecture.slides import attention, decoding, networks, study, training, words

_FRENCH, _KOREAN = "en-fr", "en-ko"


class Slide(NamedTuple):
    """How a slide is made."""

    exercise: Callable[[Case], Exercise]
    models: tuple[str, ...]  # the first reads the sentence
    has_korean: bool = False  # whether, in Korean, en-ko can take the place of them all
    files: tuple[str, ...] = ()

    def models_in(self, lang: str) -> tuple[str, ...]:
        return (_KOREAN,) if lang == "ko" and self.has_korean else self.models

    def reader(self, lang: str, *, is_french: bool) -> str:
        """An example may be French, so that a reader of English can follow what is written."""
        models = self.models_in(lang)
        return BACK if is_french and models == (_FRENCH, BACK) else models[0]


SLIDES = {
    "Subwords": Slide(words.subwords, (_FRENCH,), has_korean=True),
    "Word vectors": Slide(words.word_vectors, (_FRENCH,), has_korean=True),
    "Encoder and decoder": Slide(networks.encoder_and_decoder, (study.LSTM, BACK)),
    "Context vector": Slide(networks.context_vector, (study.LSTM, BACK)),
    "Teacher forcing": Slide(training.teacher_forcing, (study.LSTM, _FRENCH, BACK), True),
    "BLEU": Slide(training.bleu, (_FRENCH,), has_korean=True),
    "Vanishing gradients": Slide(study.vanishing_gradients, (study.PLAIN_RNN, study.LSTM)),
    "The bottleneck": Slide(study.bottleneck, (study.LSTM,), files=(study.MEASUREMENTS,)),
    "Attention": Slide(attention.attention, (_FRENCH, BACK), has_korean=True),
    "Query, key, value": Slide(attention.query_key_value, (_FRENCH, BACK), has_korean=True),
    "Luong and Bahdanau": Slide(study.scores, (*study.SCORES, BACK), files=(study.MEASUREMENTS,)),
    "Self-attention": Slide(attention.self_attention, ("en-fr-transformer",)),
    "Greedy and beam": Slide(decoding.beam, (_FRENCH, BACK), has_korean=True),
    "Length normalisation": Slide(decoding.normalisation, (_FRENCH, BACK), has_korean=True),
    "Sampling": Slide(decoding.sampling, (_FRENCH, BACK), has_korean=True),
}
