"""What can be added to a test set: other systems' translations, and gold word alignments."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from seqlens.corpora.splits import Example
from seqlens.errors import SeqlensError
from seqlens.evaluation.alignments import read_gold, word_attention
from seqlens.evaluation.report import Report
from seqlens.evaluation.submissions import MAX_SUBMISSIONS, Submission, read_submissions
from seqlens.evaluation.systems import System
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.figures.evaluation.report import links_data
from seqlens.metrics.alignment_error import Gold, alignment_scores, strongest_links
from seqlens.search.translator import Translator
from ui.evaluation.state import EvaluateState
from ui.server.caches import remembered
from ui.server.permissions import may_change
from ui.state import bound, current, offered
from ui.widgets.components import show_matrix
from ui.widgets.files import on_disk
from ui.widgets.messages import literal, show_error
from ui.widgets.presenting import controls
from ui.widgets.uploads import files_box, held_files


def extra_uploads() -> None:
    """Show the boxes for outputs and links, once there is a test set for them to belong to."""
    if not (may_change() and current(EvaluateState).test_set_name):
        return
    # Not a popover: closing one removes its boxes, and loses the files that are on their way.
    with controls("additions"), st.expander("Add outputs or links", type="compact"):
        st.html(Path(__file__).with_name("style.css"))
        outputs, links = st.columns([3, 2])
        with outputs:
            label = "Other systems' translations: a text file each, with a line for each source"
            with st.container(horizontal=True, gap="xsmall", key="added-outputs"):
                files = files_box(label, "outputs", MAX_SUBMISSIONS)
            if files:
                st.toggle("Score only these, with no model", **bound("outputs_only"))
        with links:
            files_box("Gold word alignments: a line such as 0-0 1-2 2?1 for each pair", "links", 1)


def has_model() -> bool:
    return not (current(EvaluateState).outputs_only and may_change() and held_files("outputs"))


def submissions_for(data: EvaluationSet) -> list[Submission]:
    uploads = held_files("outputs") if may_change() else []

    def read() -> list[Submission]:
        with on_disk(uploads) as paths:
            return read_submissions(paths, data)

    key = "outputs", data.fingerprint, *(upload.id for upload in uploads)
    return remembered(key, read)


def golds_for(data: EvaluationSet) -> list[Gold]:
    with on_disk(held_files("links") if may_change() else []) as paths:
        return read_gold(paths[0], data) if paths else []


def show_alignments(
    report: Report, systems: Sequence[System], data: EvaluationSet, golds: Sequence[Gold]
) -> None:
    """Show each model's attention against the gold links. It is the same at any beam width."""
    scored = zip(systems, report.systems, strict=False)
    models = {system.translator: scores.alignment for system, scores in scored if scores.alignment}
    if not models:
        return
    rows = [row for row, gold in enumerate(golds) if gold.possible]
    offered("aligned", range(1, len(rows) + 1))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Attention against gold alignments", anchor=False)
        row = rows[st.pagination(len(rows), width=320, **bound("aligned")) - 1]
    for number, (column, (translator, scores)) in enumerate(
        zip(st.columns(2, gap="medium"), models.items(), strict=False)
    ):
        with column:
            st.markdown(
                f"**{literal(translator.name)}: alignment error rate {scores.aer:.3f}** on "
                f"{scores.sentences:,} pairs; precision {scores.precision:.3f}, "
                f"recall {scores.recall:.3f}"
            )
            _show_pair(translator, data.examples[row], golds[row], f"links-{number + 1}")
    st.caption(
        "Filled dots are sure links, and hollow ones possible links. The model is made to write "
        "the reference, and each of its words is linked to the source word that it looks at most."
    )


def _show_pair(translator: Translator, example: Example, gold: Gold, key: str) -> None:
    try:
        weights = word_attention(translator, example) or ()
    except SeqlensError as error:
        show_error(error)
        return
    show_matrix(links_data(example, weights, gold), key)
    st.caption(f"On this pair: {alignment_scores([(strongest_links(weights), gold)]).aer:.3f}")
