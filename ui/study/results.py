"""The table of final scores, and the claims with their verdicts."""

from collections.abc import Mapping, Sequence

import streamlit as st

from seqlens.figures.tables import to_csv
from seqlens.study.claims import RULE, Finding, Topic, Verdict, findings
from seqlens.study.measuring import BEAM
from seqlens.study.tables import (
    COST_COLUMNS,
    SCORE_COLUMNS,
    cost_cells,
    gap_cells,
    hardware_note,
    score_cells,
)
from ui.study.entries import Entry, shipped_study
from ui.study.markup import Markup, element, labelled, show_markup, table
from ui.widgets.messages import literal
from ui.widgets.presenting import controls

_SIGNS: dict[Verdict, str] = {"reproduced": "✓", "not reproduced": "✗", "within noise": "≈"}
# A remark is shown only beside the verdict that it explains, should the study be run again.
_REMARKS: dict[tuple[str, Verdict], str] = {
    ("easing", "not reproduced"): (
        "A likely reason: once its own word has put the model out of step, training still wants "
        "the reference's token at each position. It learns to hedge and to count places, and "
        "stutters: see the column “Repeats a word”. The gentle schedule, which stops at ε = 0.75, "
        "neither helps nor hurts measurably. These are short runs of a small model."
    ),
    ("early", "reproduced"): (
        "Early on, the model's own predictions are mostly wrong, and say little about the word "
        "that it is asked for next."
    ),
    ("gates", "reproduced"): (
        "Without attention the plain RNN barely trains with this recipe, which was chosen for the "
        "LSTM, and a quarter of the learning rate helps little. So the gap shows how much easier a "
        "gated cell is to train, not the best that a plain RNN can do."
    ),
    ("reversing", "reproduced"): (
        "The first source words end up next to the first target words. The reversal task is left "
        "out: there, reading backwards puts every letter equally far from where it is written."
    ),
    ("untrained gradient", "reproduced"): (
        "The path is shorter by construction; the test is whether less gradient is lost. At −1, a "
        "token far from the end gets a tenth of what a near one gets. With random weights, only "
        "the wiring can make the difference."
    ),
    ("rnn gradient", "reproduced"): (
        "With no gates to carry it, the gradient still fades after training, unless attention "
        "gives it a way round. How much it fades differs widely from seed to seed."
    ),
    ("gradient", "not reproduced"): (
        "Above zero, the gradient does not fade towards the start of the source: on sentences this "
        "short the gates have learnt to carry it, and attention has nothing left to mend. In a "
        "trained model the ratio also reflects which words matter most."
    ),
    ("transformer", "not reproduced"): (
        "Both are tiny, see short sentences and train for two epochs. The Transformer's known "
        "gains come with more data, longer sentences and parallel hardware, which this cannot test."
    ),
}


def show_scores(entries: Sequence[Entry], key: str) -> None:
    header = "Setting", "Parameters", *SCORE_COLUMNS, *COST_COLUMNS
    cells = [
        (f"{e.run.parameters:,}", *score_cells(e.series.runs), *cost_cells(e.run, e.speed))
        for e in entries
    ]
    rows = list(zip((entry.series for entry in entries), cells, strict=True))
    show_markup(table(header, [(labelled(series), *row) for series, row in rows], "numbers scores"))
    own = " Your runs' cost is from their own logs." * any(entry.own for entry in entries)
    with st.container(horizontal=True):
        st.caption(
            f"Means over seeds at beam {BEAM}, ± half of a 95% bootstrap interval over the test "
            "sentences. “Repeats a word” is the share of outputs that say one twice running. "
            f"{literal(hardware_note(shipped_study()))}{own}"
        )
        csv = to_csv([header, *((series.label, *row) for series, row in rows)])
        controls("csv", width="content").download_button(
            "Save as CSV", csv, f"{key}.csv", "text/csv", on_click="ignore", key=key, size="small"
        )


def show_verdicts(topic: Topic, labels: Mapping[str, str]) -> None:
    show_markup(*(_finding(finding, labels) for finding in findings(shipped_study(), topic)))
    st.caption(
        f"{RULE} With two or three seeds the margins are wide. Only the study's own runs count: "
        "small models, briefly trained, and hardly tuned for each setting."
    )


def _finding(finding: Finding, labels: Mapping[str, str]) -> Markup:
    rows = [
        (
            element(
                "span",
                labels.get(e.first, e.first),
                element("em", " against "),
                labels.get(e.second, e.second),
            ),
            e.corpus,
            *gap_cells(e),
            _verdict(e.gap.verdict),
        )
        for e in finding.evidence
    ]
    words = element(
        "div",
        element("span", finding.claim, kind="claim"),
        _verdict(finding.verdict),
        element("p", element("small", f"{finding.measure}.")),
        element("p", _REMARKS.get((finding.name, finding.verdict), "")),
    )
    numbers = table(
        ("Comparison", "Corpus", "Means", "Difference", "Verdict"), rows, "numbers", whole=True
    )
    return element("div", words, element("div", numbers), kind="finding", part=True)


def _verdict(verdict: Verdict) -> Markup:
    kind = f"verdict {verdict.replace(' ', '-')}"
    return element("span", f"{_SIGNS[verdict]} {verdict}", kind=kind)
