"""The stops about finding a translation, and judging it."""

import math

from seqlens.metrics.worksheet import build_worksheet
from seqlens.metrics.worksheet_cases import CASES, FIRST_CASE
from seqlens.search.settings import SearchSettings
from ui.beam.player import show_legend, show_player
from ui.bleu.views import show_bleu
from ui.examples import BEAM_EXAMPLES
from ui.learn.evidence import trace_of
from ui.learn.stop import Answer, Stop
from ui.models import get_translator

_MODEL = "fr-en"  # so that an English reader can follow the tree
_GUESTS = BEAM_EXAMPLES["fr", "en"]["Greedy goes wrong"]
_SOUP = BEAM_EXAMPLES["fr", "en"]["Normalising decides"]
_GREEDY, _BEAM = SearchSettings(beam=1), SearchSettings(beam=3)
_NORMALISED, _RAW = SearchSettings(), SearchSettings(length_norm="none")
_DROPPED_NOT = CASES["Dropped “not”"]


def _show_search(sentence: str, settings: SearchSettings) -> None:
    show_player(trace_of(sentence, _MODEL, settings))
    show_legend(get_translator(_MODEL))


def _beam_answer() -> Answer:
    greedy, beam = (trace_of(_GUESTS, _MODEL, settings).best for settings in (_GREEDY, _BEAM))
    reason = (
        f"Greedy's “{greedy.text}” has probability {math.exp(greedy.logprob):.3f}; the beam's "
        f"“{beam.text}” has {math.exp(beam.logprob):.3f}."
    )
    return Answer("Yes" if beam.logprob > greedy.logprob + 1e-4 else "No", reason)


def _normalisation_answer() -> Answer:
    raw, normalised = (trace_of(_SOUP, _MODEL, settings).best for settings in (_RAW, _NORMALISED))
    reason = (
        f"By its sum, “{raw.text}” wins ({len(raw.ids)} tokens); by its mean, "
        f"“{normalised.text}” does ({len(normalised.ids)} tokens)."
    )
    change = "A longer one" if len(normalised.ids) > len(raw.ids) else "A shorter one"
    return Answer("The same one" if raw.ids == normalised.ids else change, reason)


def _show_bleu(answered: bool) -> None:
    case = _DROPPED_NOT if answered else FIRST_CASE
    show_bleu(case.candidates, case.references)


def _bleu_answer() -> Answer:
    sheet = build_worksheet([_DROPPED_NOT.candidates], [_DROPPED_NOT.references])
    score = sheet.sentence(0).score
    choice = "Under 30" if score < 30 else "30 to 60" if score <= 60 else "Over 60"
    return Answer(choice, f"It scores {score:.0f}. {_DROPPED_NOT.point}")


STOPS = (
    Stop(
        "Greedy and beam",
        "A translation's probability is the product of its tokens'. Greedy search takes the "
        "likeliest token at every step, and never goes back. Beam search keeps the k best partial "
        "translations alive instead. Press **Play** to watch either.",
        f"Greedy took the likeliest token every time for “{_GUESTS}” Can k = 3 find a likelier "
        "sentence?",
        ("Yes", "No"),
        _beam_answer,
        lambda answered: _show_search(_GUESTS, _BEAM if answered else _GREEDY),
        "beam_search",
        lambda: {"text": _GUESTS, "model": _MODEL, "beam": str(_BEAM.beam)},
    ),
    Stop(
        "Length normalisation",
        "Every token makes the sum of log-probabilities smaller, so short translations have an "
        "unfair edge. Dividing the sum by the length compares the hypotheses by their mean "
        "instead. It changes only the final ranking, not the search.",
        f"These hypotheses for “{_SOUP}” are ranked by their sums. Which wins by the mean?",
        ("A shorter one", "The same one", "A longer one"),
        _normalisation_answer,
        lambda answered: _show_search(_SOUP, _NORMALISED if answered else _RAW),
        "beam_search",
        lambda: {"text": _SOUP, "model": _MODEL},
    ),
    Stop(
        "BLEU",
        "BLEU counts the runs of 1 to 4 words that a translation shares with a reference. It is "
        "the geometric mean of those four precisions, with a penalty for being short. A perfect "
        "copy scores 100.",
        f"A translation is “{_DROPPED_NOT.references[0]}”, but without “not”. What does it score?",
        ("Under 30", "30 to 60", "Over 60"),
        _bleu_answer,
        _show_bleu,
        "bleu",
        lambda: {"cand": _DROPPED_NOT.candidates, "ref": _DROPPED_NOT.references[0]},
    ),
)
