"""The stops about the network: what it is made of, and how it is trained."""

from statistics import fmean

import streamlit as st

from seqlens.figures.alignment import attention_grid
from seqlens.figures.decoding import context_figure
from seqlens.figures.study_forcing import forcing_view
from seqlens.metrics.probes import forcing_steps
from seqlens.metrics.study import Part, Results, results_of
from seqlens.search.anatomy import dissect
from seqlens.search.settings import SearchSettings, Steering
from seqlens.search.trace import Trace
from seqlens.text.words import piece_label
from ui.components import show_chart, show_view
from ui.examples import EXAMPLES, FIRST_SENTENCE
from ui.learn.stop import Answer, Stop
from ui.messages import literal
from ui.models import get_trace, get_translator
from ui.study.architectures import show_bottleneck, show_heatmaps
from ui.study.entries import BASE, shipped_study
from ui.study.sentence import FIRST_REFERENCE
from ui.translation import views
from ui.translation.what_if import WhatIf

_BLIND = "study/no-attention"
_SHORT, _OTHER_SHORT = "My feet are cold.", "The soup is hot."
_LONG = EXAMPLES["en", "fr"]["Long"]
_CHASE = "The dog sees the cat."
_GREEDY = SearchSettings(beam=1)
_SCORES = ("dot", BASE, "additive")


def _trace(sentence: str, model: str = "en-fr") -> Trace:
    return get_trace(get_translator(model), sentence, SearchSettings())


def _results(setting: str, part: Part = "main") -> list[Results]:
    return results_of(shipped_study().runs(part)[setting])


def _context(sentence: str) -> tuple[float, ...]:
    return dissect(get_translator(_BLIND).model, _trace(sentence, _BLIND)).initial_state


def _show_contexts(answered: bool) -> None:
    sentences = _SHORT, _LONG if answered else _OTHER_SHORT
    for number, column in enumerate(st.columns(2, gap="large")):
        sentence = sentences[number]
        with column, st.container(gap="xxsmall"):
            st.markdown(f"The encoder reads **{literal(sentence)}**")
            show_chart(context_figure(_context(sentence)), f"context-{number}", "A context vector")
            written = literal(_trace(sentence, _BLIND).text)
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
    view = forcing_view(translator, FIRST_SENTENCE, FIRST_REFERENCE, epsilon)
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
    seeds = _results("no-attention", "bottleneck")
    first, last = (fmean(seed.by_length[i].bleu for seed in seeds) for i in (0, -1))
    reason = (
        f"Its BLEU goes from {first:.0f} on the shortest sequences to {last:.0f} on the longest."
    )
    fall = "It loses more than half" if last < first / 2 else "It dips a little"
    return Answer(fall if last < 0.95 * first else "It holds up", reason)


def _show_attention(answered: bool) -> None:
    trace = _trace(FIRST_SENTENCE if answered else EXAMPLES["en", "fr"]["One word, several"])
    for column, view in zip(st.columns(2, gap="large"), ("heatmap", "lines"), strict=True):
        with column:
            views.show_attention(attention_grid(trace), view)


def _attention_answer() -> Answer:
    grid = attention_grid(_trace(FIRST_SENTENCE))
    written = [word.text for word in grid.target]
    row = written.index("une") + 1
    weight, looked_at = max(zip((grid.weights or ())[row], grid.source_labels, strict=True))
    reason = (
        f"It puts {weight:.0%} of its attention on “{looked_at}” and writes “{written[row]}”. "
        "French puts the colour last, and so the lines cross."
    )
    return Answer(looked_at, reason)


def _moved_attention() -> tuple[Trace, Trace]:
    """The greedy translation, and the same with its second step made to look at “cat”."""
    translator = get_translator("en-fr")
    original = get_trace(translator, _CHASE, _GREEDY)
    steering = Steering(
        prefix=original.best.ids[:1], look_at=(original.source_tokens.index("▁cat"),)
    )
    return original, get_trace(translator, _CHASE, _GREEDY, steering)


def _show_steps(answered: bool) -> None:
    what_if = WhatIf(get_translator("en-fr"), _CHASE)
    original, moved = _moved_attention()
    with st.container():
        trace = what_if.apply(original, "", _GREEDY)
    trace = moved if answered and trace is original else trace
    left, right = st.columns([5, 7], gap="medium")
    with left:
        views.show_attention(attention_grid(trace))
    with right:
        anatomy = dissect(what_if.translator.model, trace)
        views.show_steps(what_if.translator, trace, anatomy, lambda at: what_if.steer(trace, at))
        views.show_legend(what_if.translator, shaded=False)


def _steps_answer() -> Answer:
    moved = _moved_attention()[1]
    reason = f"It writes “{moved.text}” The value that it reads decides the word."
    return Answer(piece_label(moved.best.tokens[1]), reason)


def _steps_state() -> dict[str, str]:
    what_if = WhatIf(get_translator("en-fr"), _CHASE)
    return {
        "text": _CHASE,
        "model": "en-fr",
        "beam": "1",
        **what_if.query(_moved_attention()[1].steering),
    }


def _show_scores(answered: bool) -> None:
    show_heatmaps(FIRST_SENTENCE, _SCORES if answered else ("no-attention", "dot"))


def _scores_answer() -> Answer:
    dot, general, additive = (fmean(r.bleu.value for r in _results(name)) for name in _SCORES)
    gain = max(general, additive) - dot
    reason = (
        f"Test BLEU is {dot:.1f} for dot, {general:.1f} for general and {additive:.1f} for "
        "additive. Having attention matters far more than which."
    )
    return Answer("Under 2" if gain < 2 else "2 to 8" if gain <= 8 else "Over 8", reason)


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
        lambda: {"models": ["no attention", "general"]},
    ),
    Stop(
        "Attention",
        "Keep *all* the encoder's states, and let the decoder take a weighted sum of them at every "
        "step. The weights of a step add up to 1, and form a row of the heatmap. Training never "
        "says where to look: the alignment comes from learning to translate.",
        f"For “{FIRST_SENTENCE}” it has written “Elle a acheté une”. Where does it look next?",
        ("a", "red", "car", "yesterday"),
        _attention_answer,
        _show_attention,
        "translate",
        lambda: {"text": FIRST_SENTENCE, "model": "en-fr", "step": "5"},
    ),
    Stop(
        "Query, key, value",
        "The decoder's state is the *query*. It is scored against a *key* for each source token, "
        "and a softmax turns the scores into weights. The weights mix the *values*, the encoder's "
        "states, into one vector for the prediction.",
        "After “Le”, we force all its attention from “dog” onto “cat”. What does it write?",
        ("chien", "chat", "voit"),
        _steps_answer,
        _show_steps,
        "translate",
        _steps_state,
    ),
    Stop(
        "Three scores",
        "A query $s$ can be scored against a state $h$ by their dot product, $s^\\top h$; through "
        "a learnt matrix, $s^\\top W h$ (*general*); or by a small network, "
        "$v^\\top \\tanh(W s + U h)$ (*additive*, which also looks before the cell steps, "
        "not after). These models were trained alike.",
        "How many BLEU points does the better of the two learnt scores gain over dot?",
        ("Under 2", "2 to 8", "Over 8"),
        _scores_answer,
        _show_scores,
        "architectures",
        lambda: {
            "text": FIRST_SENTENCE,
            "model": "en-fr",
            "models": ["dot", "general", "additive"],
        },
    ),
)
