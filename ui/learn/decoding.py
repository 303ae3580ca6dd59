"""The stops about finding a translation, and judging it."""

import math

from seqlens.metrics.worksheet import build_worksheet
from seqlens.model.config import DEFAULT_MODEL
from seqlens.search.settings import SearchSettings
from ui.beam.limits import check_drawable
from ui.beam.player import show_player
from ui.bleu.views import show_bleu
from ui.examples import BEAM_EXAMPLES
from ui.learn.evidence import trace_of
from ui.learn.stop import Answer, Exercise, Paper, Stop, arxiv
from ui.server.models import get_translator

_FRENCH = BEAM_EXAMPLES["fr", "en"]  # so that an English reader can follow the tree
_GREEDY, _BEAM = SearchSettings(beam=1), SearchSettings(beam=3)
_RAW = _BEAM.replace(length_norm="none")


def _model_for(sentence: str) -> str:
    name = "fr-en" if sentence in _FRENCH.values() else DEFAULT_MODEL
    check_drawable(get_translator(name), sentence, _BEAM, [_BEAM.beam])
    return name


def _beam(sentence: str) -> Exercise:
    model = _model_for(sentence)

    def answer() -> Answer:
        greedy, beam = (trace_of(sentence, model, settings).best for settings in (_GREEDY, _RAW))
        reason = (
            f"Greedy's has probability {math.exp(greedy.logprob):.2g}; the beam's “{beam.text}” "
            f"has {math.exp(beam.logprob):.2g}."
        )
        return Answer("Yes" if beam.logprob > greedy.logprob + 1e-4 else "No", reason)

    def figure(answered: bool) -> None:
        show_player(trace_of(sentence, model, _RAW if answered else _GREEDY))

    question = (
        f"Greedy took the likeliest token each time for “{sentence}” Can k = 3 find a likelier "
        "sentence?"
    )
    link = {"text": sentence, "model": model, "beam": _BEAM.beam, "norm": "none"}
    return Exercise(question, ("Yes", "No"), answer, figure, "beam_search", link)


def _normalisation(sentence: str) -> Exercise:
    model, choices = _model_for(sentence), ("A shorter one", "The same one", "A longer one")

    def answer() -> Answer:
        raw, mean = (trace_of(sentence, model, settings).best for settings in (_RAW, _BEAM))
        reason = (
            f"By the sum, {len(raw.ids)} tokens win; by the mean, “{mean.text}” with "
            f"{len(mean.ids)}."
        )
        change = choices[2] if len(mean.ids) > len(raw.ids) else choices[0]
        return Answer(choices[1] if raw.ids == mean.ids else change, reason)

    def figure(answered: bool) -> None:
        show_player(trace_of(sentence, model, _BEAM if answered else _RAW))

    question = (
        f"These hypotheses for “{sentence}” are ranked by their sums. Which wins by the mean?"
    )
    link = {"text": sentence, "model": model, "beam": _BEAM.beam}
    return Exercise(question, choices, answer, figure, "beam_search", link)


def _bleu(sentence: str) -> Exercise:
    words, choices = sentence.split(), ("Under 30", "30 to 60", "Over 60")
    place = words.index("not") if "not" in words else len(words) // 2
    candidate = " ".join(words[:place] + words[place + 1 :])

    def answer() -> Answer:
        score = build_worksheet([candidate], [[sentence]]).sentence(0).score
        reason = (
            f"It scores {score:.0f}. To BLEU, “{words[place]}” is a word like any, whatever it "
            "means."
        )
        return Answer(choices[(score >= 30) + (score > 60)], reason)

    def figure(answered: bool) -> None:
        show_bleu(candidate if answered else sentence, [sentence])

    question = (
        f"A perfect copy of this reference scores 100. What does it score without “{words[place]}”?"
    )
    return Exercise(question, choices, answer, figure, "bleu", {"cand": candidate, "ref": sentence})


STOPS = (
    Stop(
        "Greedy and beam",
        "So far we took the likeliest token at every step, and never went back. But a sentence's "
        "probability is a product. Beam search keeps the k best beginnings alive.",
        arxiv("Graves 2012", "1211.3711"),
        _beam,
        _FRENCH["Greedy goes wrong"],
    ),
    Stop(
        "Length normalisation",
        "A better search shows a flaw: every token lowers the sum of log-probabilities, so short "
        "translations win unfairly. Dividing by the length ranks them by their mean instead.",
        arxiv("Wu et al. 2016", "1609.08144"),
        _normalisation,
        _FRENCH["Normalising decides"],
    ),
    Stop(
        "BLEU",
        "Did any of this help? BLEU counts the runs of 1 to 4 words that a translation shares with "
        "a reference: the geometric mean of those precisions, with a penalty for being short.",
        Paper("Papineni et al. 2002", "https://aclanthology.org/P02-1040/"),
        _bleu,
        "She said that we must not go out at night",
    ),
)
