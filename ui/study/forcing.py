"""The parts of the Teacher forcing page."""

from collections.abc import Sequence
from statistics import fmean
from typing import get_args

import streamlit as st

from seqlens.analysis.probes import Disturbance, compare_forcing, disturb
from seqlens.errors import SeqlensError
from seqlens.figures.beam.captions import count
from seqlens.figures.study.series import has_bands
from seqlens.figures.study.teacher_forcing import forcing_data, learning_curves, recovery_chart
from seqlens.search.settings import SearchSettings
from seqlens.study.measurements import results_of
from ui.server.models import get_trace, get_translator
from ui.state import bound
from ui.study.entries import Entry, mean_bleu, study_entries
from ui.study.markup import Markup, element, labelled, output, section, show_markup, table
from ui.study.sentence import reference_box
from ui.study.state import BASE, MAX_WORD, Eased
from ui.widgets.components import is_presenting, show_chart, show_view
from ui.widgets.legends import pieces_legend
from ui.widgets.presenting import controls

SCHEDULES: dict[str, str] = {name: name for name in get_args(Eased)}

_DEFINITIONS = r"""
With $p$ the fraction of training done and $i$ the update:

| Schedule | ε |
| --- | --- |
| always, never, constant | $1$, $0$ and $0.5$ |
| cutoff | $1$ in the first epoch, then $0$ |
| linear | $\max(0.1,\ 1 - p)$ |
| gentle | $1 - p/4$ |
| exponential | $0.1^p$ |
| inverse-sigmoid | $k / (k + e^{i/k})$, with the $k$ that gives $0.5$ half-way |

The coin is flipped for each token. No gradient flows through the choice of an input.
"""


def show_finding(sentence: str) -> None:
    """Say what the two extreme schedules score, and what each makes of the sentence."""
    mixed = {name: mean_bleu(name) for name in SCHEDULES if name not in (BASE, "never")}
    best = max(mixed, key=mixed.__getitem__)
    st.markdown(
        f"**Trained always on the reference, this model scores BLEU {mean_bleu(BASE):.1f}; never, "
        f"{mean_bleu('never'):.1f}.** The best schedule between them, {best}, scores "
        f"{mixed[best]:.1f}."
    )
    cards = (
        element("span", labelled(entry.series), " ", _translation(entry, sentence))
        for entry in study_entries({BASE: "always:", "never": "never:"})
    )
    show_markup(element("div", *cards, kind="extremes"))


def _translation(entry: Entry, sentence: str) -> Markup:
    return output(get_trace(entry.translator, sentence, SearchSettings()))


@section
def show_mechanism(sentence: str) -> None:
    """An English sentence as training feeds it to the decoder, with a slider for ε."""
    slider, reference, model, coins = controls("forcing").columns([4, 4, 2, 1.5], gap="medium")
    epsilon = slider.slider(
        "ε, the chance of being fed the reference", 0.0, 1.0, step=0.05, **bound("epsilon")
    )
    name = model.selectbox("Model trained with", SCHEDULES, **bound("trained"))
    seed = coins.number_input(
        "Coin flips", 0, 9999, help="Another number flips the coins again.", **bound("coins")
    )
    with reference:
        wanted = reference_box(sentence)
    translator = get_translator(f"study/{name or BASE}").verbatim
    comparison = compare_forcing(translator, sentence, wanted, epsilon, seed)
    data = forcing_data(comparison)
    show_view("forcing", data, "forcing")
    labels = (step[row] for step in data["steps"] for row in ("predicted", "wanted"))
    st.caption(
        "**A prediction that differs from the reference can put the model out of step, and then "
        "the loss leaps.** "
        * any(not step["from_reference"] for step in data["steps"])
        + f"Each step is fed the reference with the chance ε = {epsilon:g}. Its loss is −log p of "
        f"the reference's token, whatever it was fed. {pieces_legend(labels)}"
    )


@section
def show_learning(entries: Sequence[Entry], sentence: str) -> None:
    series, alt = [entry.series for entry in entries], "ε, the losses and BLEU over training"
    left, right = (
        (st.container(), st.container()) if is_presenting() else st.columns([3, 2], gap="large")
    )
    with left:
        if is_presenting():
            show_chart(learning_curves(series, slice(3), 440), "learning-curves", alt)
            show_chart(learning_curves(series, slice(3, None), 440), "learning-results", alt)
        else:
            show_chart(learning_curves(series), "learning-curves", alt)
    with right:
        st.markdown(
            "Lines are means over seeds, and bands run from the lowest seed to the highest. "
            * has_bands(series)
            + "Compare the last two panels: the loss on a model's own predictions is counted place "
            "by place, so a good translation that is one word out of step scores terribly. "
            "Lowering that loss need not raise BLEU."
        )
        st.subheader("Your sentence, by each model", anchor=False)
        rows = [(labelled(entry.series), _translation(entry, sentence)) for entry in entries]
        show_markup(table(("Trained with", "Translation, at beam 5"), rows, "translations"))
        with controls("formulas"), st.expander("The schedules' formulas"):
            st.markdown(_DEFINITIONS)


@section
def show_disturbed(entries: Sequence[Entry], sentence: str) -> None:
    with controls("slip", horizontal=True):
        number = st.number_input("Replace word", 1, 99, width=150, **bound("slip"))
        word = st.text_input("With", max_chars=MAX_WORD, width=200, **bound("wrong"))
    rows = []
    for entry in entries:
        try:
            found = disturb(entry.translator, sentence, number - 1, word)
            cells = _pointless_cells(found, number) or _disturbed_cells(found)
        except SeqlensError as error:  # such as a guest that cannot write the word
            cells = [str(error), "", ""]
        rows.append((labelled(entry.series), *cells))
    header = "Trained with", "Its greedy output", "After the wrong word", "Later words kept"
    show_markup(table(header, rows, "disturbed"))


def _pointless_cells(found: Disturbance, number: int) -> list[str] | None:
    """A row's cells if the wrong word could change nothing, with the reason; otherwise None."""
    if number >= len(found.before):
        written = count(len(found.before), "word or mark", "words and marks")
        reason = f"It writes only {written}, so nothing follows word {number}."
    elif [found.after[i] for i in found.inserted] == [found.before[found.position]]:
        reason = "That is the word that it writes anyway. Type another."
    else:
        return None
    return [" ".join(found.before), reason, ""]


def _disturbed_cells(found: Disturbance) -> list[str]:
    def marked(words: Sequence[str], wrong: range, kept: set[int], kind: str) -> Markup:
        def one(i: int) -> str:
            if i in wrong:
                return element("mark" if kind == "changed" else "s", words[i])
            return (
                words[i] if i < wrong.start or i in kept else element("span", words[i], kind=kind)
            )

        return element("span", *(part for i in range(len(words)) for part in (one(i), " ")))

    replaced = range(found.position, found.position + 1)
    after = marked(found.after, found.inserted, {j for _, j in found.kept}, "changed")
    return [
        marked(found.before, replaced, {i for i, _ in found.kept}, "lost"),
        element("span", after, "… cut off" * (not found.finished)),
        f"{len(found.kept)} of {found.later}",
    ]


def show_recovery(entries: Sequence[Entry]) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        chart = recovery_chart([entry.series for entry in entries])
        show_chart(chart, "recovery", "How much of the output survives one wrong token")
    rows = []
    for entry in entries:
        if seeds := [results.recovery for results in results_of(entry.series.runs)]:
            before, after = fmean(s.bleu_before for s in seeds), fmean(s.bleu_after for s in seeds)
            rows.append((labelled(entry.series), f"{before:.1f}", f"{after:.1f}"))
    with right:
        st.markdown(
            "On the longer half of the test split, each output's second token is replaced by a "
            "random word. The curve shows how many of the model's later tokens still turn up, in "
            "order. Each model is compared with itself, so a poor output can survive well: BLEU "
            "says which is left with the better translation."
        )
        show_markup(table(("Trained with", "Greedy BLEU", "With the wrong token"), rows, "numbers"))
