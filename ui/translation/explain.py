"""The Explain view: attribution beside attention, and one token against a rival."""

from functools import partial

import streamlit as st

from seqlens.analysis.attribution import Attributor, Choice, Method
from seqlens.analysis.explanation import Contrast, Explanation, contrast, explanation_of, rivals
from seqlens.figures.attention import explanation as figures
from seqlens.figures.attention.explanation import METHOD_NAMES, ExplainedGrid
from seqlens.model.protocols import offers
from seqlens.model.trained import word_counts
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from seqlens.text.words import group_words, piece_label
from ui.server.models import best_alone
from ui.state import bound, current, edit, offered
from ui.translation.state import TranslateState
from ui.widgets.components import show_matrix
from ui.widgets.jobs import QUICK, run_job
from ui.widgets.legends import pieces_legend
from ui.widgets.messages import literal, show_note
from ui.widgets.presenting import columns_or_slides, controls, slide

_RIVALS = 300
_MOST_ABREAST = 24  # source words
_MEANINGS: dict[Method, str] = {
    "occlusion": "the log-probability that a row loses when the source word is left out",
    "gradient": "the slope of a row's log-probability, times the word's embedding",
    "integrated-gradients": "the word's share of a row's rise from a blank source",
}


def _method_picker(translator: Translator) -> None:
    methods: list[Method] = list(METHOD_NAMES)
    if not offers(translator.model, "gradients"):
        methods = ["occlusion"]
        st.caption("This model gives no gradients, so occlusion is the only method.")
    offered("method", methods)
    st.segmented_control(
        "Method",
        methods,
        format_func=METHOD_NAMES.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound("method"),
    )


def show_explanation(translator: Translator, trace: Trace) -> None:
    with controls("method"):
        _method_picker(translator)
    view, trace = current(TranslateState), best_alone(trace)
    with st.container():
        if trace.steering.looks:
            show_note("This explains the same words with attention left where the model puts it.")
        explanation = _explanation(translator, trace, view.method)
    if explanation is None:
        return
    words = figures.marked_words(explanation.source_words, word_counts(translator.model))
    grid = figures.explained_grid(explanation, view.unit)._replace(columns=words)
    step = chosen_step(trace)
    _show_heatmaps(explanation, grid, step)
    left, right = columns_or_slides(2, "why", gap="large")
    with left:
        _show_contrast(translator, trace, step, words)
    from ui.translation.evidence import show_evidence  # it loads torch and sacrebleu

    with right:
        show_evidence(translator, trace)


def _explanation(translator: Translator, trace: Trace, method: Method) -> Explanation | None:
    attributor = Attributor(translator.model, trace, method)
    attributor.check(attributor.written)
    is_quick = attributor.work(attributor.written) <= QUICK
    return run_job(
        "Explain",
        (translator, trace.source, trace.best.ids, method),
        lambda progress: explanation_of(attributor, partial(progress, "Explaining")),
        is_quick=is_quick,
        ask="" if is_quick else "With this model and sentence it may take a minute or more.",
    )


def _contrast(
    translator: Translator, trace: Trace, method: Method, rival: Choice
) -> Contrast | None:
    attributor = Attributor(translator.model, trace, method)
    return run_job(
        "Compare the two",
        (translator, trace.source, trace.best.ids, method, rival),
        lambda _: contrast(attributor, rival),
        is_quick=attributor.work([rival, rival]) <= QUICK,
    )


def chosen_step(trace: Trace) -> int:
    """The step to explain. By default it begins the word that the model was least sure of."""
    best = trace.best
    offered("why", range(1, len(best.ids) + 1))
    starts = (word.start for word in group_words(best.tokens))
    return (current(TranslateState).why or min(starts, key=best.token_logprobs.__getitem__) + 1) - 1


def choose_step(step: int) -> None:
    edit(why=step + 1)


def _show_heatmaps(explanation: Explanation, grid: ExplainedGrid, step: int) -> None:
    def choose(row: int) -> None:
        choose_step(grid.rows[row].start)

    chosen = next(i for i, row in enumerate(grid.rows) if row.start <= step < row.stop)
    is_abreast = len(grid.columns) <= _MOST_ABREAST
    left, right = st.columns(2, gap="large") if is_abreast else (slide("looked"), slide("moved"))
    with left:
        if grid.attention:
            st.markdown("**Where it looked:** attention. The rest of a row went to `</s>`")
            show_matrix(figures.attention_data(grid, chosen), "attention-by-word", row=choose)
        else:
            st.markdown(
                "**This model has no attention,** so it cannot show where it looked. Attribution "
                "needs none: it changes the source and watches the output."
            )
    with right:
        st.markdown(f"**What moved it:** {_MEANINGS[explanation.method]}")
        show_matrix(figures.attribution_data(grid, chosen), "attribution", row=choose)
    agreed, errors = grid.agreement, explanation.completeness_errors
    unit = current(TranslateState).unit
    st.markdown(
        (f"**{figures.agreement_sentence(agreed, unit)}** " if agreed else "")
        + "Attribution is in nats: blue words make a row likelier"
        + (", orange ones less likely. " if min(map(min, grid.attribution)) < 0 else ". ")
        + (figures.completeness_sentence(errors) if errors else "")
    )


def _show_contrast(translator: Translator, trace: Trace, step: int, words: list[str]) -> None:
    st.subheader("Why this token, and not that?", anchor=False)
    rival = _rival_picker(Attributor(translator.model, trace), step)
    found = _contrast(translator, trace, current(TranslateState).method, Choice(step, rival))
    if found is None:
        return
    show_matrix(figures.contrast_data(found, words), "contrast")
    own, other = (f"“{literal(piece_label(token))}”" for token in found.tokens)
    gap, word = max(zip(found.difference, words, strict=True))
    cause = f"“{literal(word)}” does most for {own} against {other}: {gap:.2f} nats."
    st.markdown(cause if gap > 0 else f"No source word favours {own} over {other}.")
    st.caption(
        f"Their probabilities are {found.probabilities[0]:.3g} and {found.probabilities[1]:.3g}. "
        + "The words already written count too, and are not shown. " * (step > 0)
        + pieces_legend(map(piece_label, found.tokens))
    )


def _rival_picker(attributor: Attributor, step: int) -> int:
    tokens = attributor.trace.best.tokens
    options = {
        found.id: f"{piece_label(found.token)}  ({found.probability:.2g})"
        for found in rivals(attributor, step, _RIVALS)
    }
    offered("rival", options)
    with controls("contrast", horizontal=True):
        st.selectbox(
            "Why",
            range(1, len(tokens) + 1),
            format_func=lambda n: f"{piece_label(tokens[n - 1])}  (step {n})",
            **bound("why", step + 1),
        )
        rival: int = st.selectbox(
            "and not",
            list(options),
            format_func=options.__getitem__,
            **bound("rival", next(iter(options))),
        )
    return rival
