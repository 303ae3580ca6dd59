"""The stops about the network: what it is made of, and how it is trained."""

from statistics import fmean

import streamlit as st

from seqlens.analysis.anatomy import dissect
from seqlens.analysis.probes import compare_forcing, forcing_steps
from seqlens.figures.attention.heatmap import vector_data
from seqlens.figures.study.teacher_forcing import forcing_data
from ui.components import show_matrix, show_view
from ui.examples import EXAMPLES, FIRST_SENTENCE
from ui.learn.evidence import study_results, trace_of
from ui.learn.stop import Answer, Stop
from ui.messages import literal
from ui.models import get_translator
from ui.study.architectures import show_bottleneck
from ui.study.sentence import FIRST_REFERENCE
from ui.study.state import BASE

_BLIND = "study/no-attention"
_SHORT, _OTHER_SHORT = "My feet are cold.", "The soup is hot."
_LONG = EXAMPLES["en", "fr"]["Long"]


def _context(sentence: str) -> tuple[float, ...]:
    return dissect(get_translator(_BLIND).model, trace_of(sentence, _BLIND)).initial_state


def _show_contexts(answered: bool) -> None:
    sentences = _SHORT, _LONG if answered else _OTHER_SHORT
    for number, column in enumerate(st.columns(2, gap="large")):
        sentence = sentences[number]
        with column, st.container(gap="xxsmall"):
            st.markdown(f"The encoder reads **{literal(sentence)}**")
            show_matrix(vector_data(_context(sentence), "A context vector"), f"context-{number}")
            written = literal(trace_of(sentence, _BLIND).text)
            st.markdown(f"From these numbers alone, the decoder writes **{written}**")


def _context_answer() -> Answer:
    short, long = len(_context(_SHORT)), len(_context(_LONG))
    reason = f"{short} numbers for the short one, {long} for the long one, and details get lost."
    return Answer("Just as many" if short == long else "About twice as many", reason)


def _show_forcing(answered: bool) -> None:
    translator, epsilon = get_translator(f"study/{BASE}"), 0 if answered else 1
    st.caption(
        f"Source: {literal(FIRST_SENTENCE)} ε = {epsilon}. A dot marks a word's later piece."
    )
    view = forcing_data(compare_forcing(translator, FIRST_SENTENCE, FIRST_REFERENCE, epsilon))
    show_view("forcing", view, "forcing")


def _forcing_answer() -> Answer:
    translator = get_translator(f"study/{BASE}")
    forced, free = (
        fmean(s.loss for s in forcing_steps(translator, FIRST_SENTENCE, FIRST_REFERENCE, epsilon))
        for epsilon in (1, 0)
    )
    reason = (
        f"The mean loss goes from {forced:.2f} to {free:.2f}. Once its own word differs, the model "
        "is out of step with the reference, however good its French."
    )
    rise = "It more than doubles" if free > 2 * forced else "It rises a little"
    return Answer(rise if free > forced else "It falls", reason)


def _show_bottleneck(answered: bool) -> None:
    show_bottleneck(("no-attention", BASE) if answered else (BASE,))


def _bottleneck_answer() -> Answer:
    seeds = study_results("no-attention", "bottleneck")
    first, last = (fmean(seed.by_length[i].bleu for seed in seeds) for i in (0, -1))
    reason = (
        f"Its BLEU goes from {first:.0f} on the shortest sequences to {last:.0f} on the longest."
    )
    fall = "It loses more than half" if last < first / 2 else "It dips a little"
    return Answer(fall if last < 0.95 * first else "It holds up", reason)


STOPS = (
    Stop(
        "Encoder and decoder",
        "One recurrent network reads the source a token at a time, and its last state, the "
        "*context vector*, is all that it passes on. A second network starts from that state and "
        "writes a token at a time, until it writes `</s>`.",
        "A sentence five times as long gets how many numbers in its context vector?",
        ("Just as many", "About twice as many", "Five times as many"),
        _context_answer,
        _show_contexts,
        "translate",
        lambda: {"text": _LONG, "model": _BLIND},
    ),
    Stop(
        "Teacher forcing",
        "The decoder learns by predicting each token of a reference translation; its loss is "
        "−log p of that token. With probability ε it is then fed the reference's token, whatever "
        "it predicted. At ε = 1, every mistake is corrected at once.",
        "With ε = 0 it is fed only its own predictions. What happens to the loss?",
        ("It falls", "It rises a little", "It more than doubles"),
        _forcing_answer,
        _show_forcing,
        "teacher_forcing",
        lambda: {"text": FIRST_SENTENCE, "model": "en-fr", "epsilon": "0.0"},
    ),
    Stop(
        "The bottleneck",
        "A context vector of fixed size has to hold a source of any length. To measure what that "
        "costs, train on a task that needs every token: write up to 50 random letters backwards. "
        "The blue line is a model with attention, which may look back at the source.",
        "How does a model with only a context vector fare as the sequences grow?",
        ("It holds up", "It dips a little", "It loses more than half"),
        _bottleneck_answer,
        _show_bottleneck,
        "architectures",
        lambda: {"models": ["no-attention", BASE]},
    ),
)
