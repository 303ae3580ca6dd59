"""The parts of a report, from top to bottom."""

from collections.abc import Iterator, Sequence
from functools import partial

import streamlit as st

from seqlens.evaluation.ranking import HEADER, ranked_rows
from seqlens.evaluation.report import Curve, Report
from seqlens.evaluation.scoring import Evaluation
from seqlens.evaluation.sentence_table import Order
from seqlens.evaluation.sweep import findings
from seqlens.evaluation.systems import System
from seqlens.evaluation.testsets import credit
from seqlens.figures.evaluation import report as figures
from seqlens.figures.tables import to_csv
from seqlens.metrics.statistics import METRIC_NAMES, RESAMPLES, Metric
from ui.evaluation.state import SAMPLES, STORED, TEST_SPLIT, EvaluateState
from ui.evaluation.systems import translate_link
from ui.navigation import page_file
from ui.state import bound, current, edit, offered, query_of
from ui.state.common import SearchState
from ui.widgets.components import show_chart, show_view
from ui.widgets.messages import literal, show_note, show_table
from ui.widgets.uploads import UploadState

_PAGE_ROWS = 15
_ONE_SYSTEM: tuple[Order, ...] = ("worst", "best", "file")
_TWO_SYSTEMS: tuple[Order, ...] = (*_ONE_SYSTEM, "disagreement", "first wins", "second wins")
_EFFECTS: dict[figures.Quantity, str] = {
    "length_ratio": "Output length over reference length. Every token lowers the "
    "log-probability, so an unnormalised ranking favours short outputs.",
    "mean_logprob": "What the search maximises, for a whole output. A likelier output is not "
    "always a better one.",
    "seconds": "For all the sentences. Normalising only reorders the finished hypotheses, so one "
    "search serves both rankings.",
}


def show_scores(report: Report, *, stored: bool) -> None:
    subject = literal(f"{'Stored measurements' if stored else 'Scored live'} on {report.subject}")
    st.markdown(f"**{subject}.** :small[{literal('. '.join(_small_print(report)))}.]")
    with st.container(gap="xsmall"):
        for note in report.notes:
            show_note(note)
        show_view("evaluation_scores", figures.scores_data(report), "scores")


def show_ranking(report: Report, metric: Metric) -> None:
    rows = ranked_rows(report, metric)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{len(rows)} systems on {literal(report.subject)}, by {METRIC_NAMES[metric]}.** "
            "Where two intervals overlap much, the order may be chance."
        )
        csv = to_csv([HEADER, *rows])
        st.download_button("Download CSV", csv, "ranking.csv", "text/csv", on_click="ignore")
    if report.notes:
        with st.expander(f"Notes on these files: {len(report.notes)}", len(report.notes) <= 5):
            st.text("\n".join(report.notes))
    show_table(HEADER, rows)


def metric_picker() -> Metric:
    metric = st.segmented_control(
        "Metric",
        list(METRIC_NAMES),
        required=True,
        format_func=METRIC_NAMES.__getitem__,
        label_visibility="collapsed",
        **bound("metric"),
    )
    return metric or "bleu"


def show_lengths(report: Report, metric: Metric) -> None:
    name = METRIC_NAMES[metric]
    st.markdown(
        f"**Are long sentences harder?** Corpus {name} by source length, with 95% intervals"
    )
    show_chart(figures.length_chart(report, metric), "by-length", f"{name} by source length")


def show_sweep_title(metric: Metric) -> None:
    st.markdown(f"**What does a wider beam buy?** {METRIC_NAMES[metric]} by beam width")


def show_sweep(curves: Sequence[Curve], metric: Metric) -> None:
    show_chart(figures.sweep_chart(curves, metric), "sweep", "The score at each beam width")


def show_sweep_effects(curves: Sequence[Curve]) -> None:
    st.subheader(f"The beam sweep, on {curves[0].sentences:,} sentences", anchor=False)
    for pair in zip(curves[::2], curves[1::2], strict=False):
        for column, curve in zip(st.columns(2, gap="medium"), pair, strict=True):
            column.markdown(f"**{literal(curve.model)}, {curve.ranking}.** {findings(curve)}")
    for column, (quantity, remark) in zip(st.columns(3), _EFFECTS.items(), strict=True):
        with column:
            alt = f"{figures.QUANTITY_NAMES[quantity]} at each beam width"
            key = f"sweep-{quantity.replace('_', '-')}"
            show_chart(figures.sweep_chart(curves, quantity), key, alt)
            st.caption(remark)


def show_sentences(result: Evaluation, metric: Metric, systems: Sequence[System]) -> None:
    report, table = result.report, result.table
    st.subheader("Sentence by sentence", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        order = _order_picker(_TWO_SYSTEMS if report.comparison else _ONE_SYSTEM)
        st.space("stretch")
        pages = -(-report.sentences // _PAGE_ROWS)
        offered("rows", range(1, pages + 1))
        start = _PAGE_ROWS * (st.pagination(pages, width=320, **bound("rows")) - 1)
        csv = partial(figures.sentences_csv, report, table)
        st.download_button("Download CSV", csv, "sentences.csv", "text/csv", on_click="ignore")
        if systems:
            _link_to_compare(systems)
    rows = table.sorted_rows(order, metric)[start : start + _PAGE_ROWS]
    data = figures.sentences_data(report, table, rows)
    links = [[translate_link(system, row["source"]) for system in systems] for row in data["rows"]]
    show_view("evaluation_sentences", data | {"links": links}, "sentences")
    marks = " Marked words are those that another system lacks." * bool(report.comparison)
    st.caption("Click a row to open it on the Translate page." * bool(systems) + marks)


def offer_sentences(report: Report) -> None:
    st.subheader("Sentence by sentence", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Stored measurements hold no text. To read the outputs:", width="content")
        st.button("Score the model-written samples", on_click=edit, kwargs={"on": SAMPLES})
        st.button("Score a test split", on_click=edit, kwargs={"on": TEST_SPLIT})


def show_method(report: Report) -> None:
    st.subheader("How these numbers were made", anchor=False)
    signatures = [f"{METRIC_NAMES[metric]} {text}" for metric, text in report.signatures.items()]
    st.code("\n".join(filter(None, [report.command, *signatures])), None, wrap_lines=True)
    st.caption(
        f"Scores are sacrebleu's. An interval holds the middle 95% of the scores of {RESAMPLES:,} "
        "test sets drawn from this one with replacement. The paired bootstrap scores both systems "
        "on the same draws, so it can show a clear difference where two intervals overlap; p is "
        "how often chance alone would give a gap that large. Neither covers the luck of training."
    )


def _link_to_compare(systems: Sequence[System]) -> None:
    """A link to the Compare page, with the same sentences, models and search."""
    view, (first, last) = current(EvaluateState), (systems[0], systems[-1])
    same = {*UploadState.model_fields, *SearchState.model_fields, "testset"}
    query = query_of(
        **view.model_dump(include=same - {"present"}, exclude_defaults=True),
        on=SAMPLES if view.on == STORED else view.on,
        models=list(dict.fromkeys(system.translator.name for system in systems)),
        last_beam=last.settings.beam if last.settings != first.settings else None,
    )
    st.page_link(
        page_file("compare"),
        label="See their heatmaps",
        icon=":material/grid_view:",
        query_params=query,
    )


def _small_print(report: Report) -> Iterator[str]:
    if whose := credit(report.corpus):
        yield whose
    for reason, count in report.left_out.items():
        yield f"Left out, {reason}: {count:,}"
    if "tok:char" in report.signatures["bleu"]:
        yield "This BLEU counts characters, not words"
    if tidied := max(system.tidied for system in report.systems):
        yield f"{tidied:,} of the sources had their case or punctuation tidied"
    yield "Ranges are 95% intervals"


def _order_picker(orders: Sequence[Order]) -> Order:
    if current(EvaluateState).sort not in orders:  # the second system has gone
        edit(sort=orders[0])
    st.caption("Sort by", width="content")
    order = st.segmented_control(
        "Sort by", orders, required=True, label_visibility="collapsed", **bound("sort")
    )
    return order or orders[0]
