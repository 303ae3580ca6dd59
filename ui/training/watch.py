"""One run: its progress, its attention at each snapshot, and its curves."""

from collections.abc import Sequence

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.figures.training.curves import loss_chart, score_chart
from seqlens.runs.privacy import is_open_to_visitors, is_private
from seqlens.runs.run import Run, Status
from seqlens.runs.wording import describe_budget, describe_sizes
from seqlens.training.store import Measurement, load_measurements, load_recipe
from ui.server.permissions import may_change
from ui.state import bound, current
from ui.state.session import pin
from ui.training.actions import run_actions
from ui.training.replay import show_replay, show_untrained
from ui.training.state import TrainState
from ui.widgets.components import show_chart
from ui.widgets.messages import literal, show_error, show_note, show_table
from ui.widgets.presenting import controls
from ui.widgets.wording import setting_label


def choose_run(runs: Sequence[Run]) -> Run:
    by_name = {run.name: run for run in runs}
    pin(run=current(TrainState).run or runs[0].name)  # so that a newer run does not take its place
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        name = st.selectbox("Run", list(by_name), label_visibility="collapsed", **bound("run"))
        run_actions(by_name[name], by_name[name].status())
    _show_audience(by_name[name])
    return by_name[name]


def _show_audience(run: Run) -> None:
    with st.container():
        if may_change() and is_private(run):
            shared, hidden = "Shared: visitors can use it.", "Private: visitors do not see it."
            st.caption(f"{shared if is_open_to_visitors(run) else hidden} **More** changes that.")


def show_beginning(task: str) -> None:
    st.markdown(
        "This model has not been trained yet: it looks nowhere in particular and writes nonsense. "
        "Press **Start** and watch the blue picture become the green one."
    )
    show_untrained(task)


def show_run(run: Run) -> None:
    """Show a run. A damaged one says so here, and leaves the rest of the page working."""
    if not run.exists():
        show_note(f"{run.name} is a model without its run: it has no curves and cannot be resumed.")
        return
    status = run.status()
    with st.container():
        _show_reason(status)
    try:
        measurements = load_measurements(run.folder)
        recipe, task = load_recipe(run.folder), run.setup().origin.task
        if measurements:
            _show_learning(run, measurements)
        elif task and status.active:
            with st.container():
                show_untrained(task, recipe)
        else:
            st.caption("Translations and curves appear here at the first validation.")
        _show_settings(run, status)
    except SeqlensError as error:
        if str(error) not in status.reason:  # a failed run has said so above
            show_error(error)


def _show_reason(status: Status) -> None:
    if status.state == "failed":
        show_error(status.reason)
    elif status.state == "interrupted":
        show_note("Its process ended without warning. Resume goes on from the last checkpoint.")


def _show_learning(run: Run, measurements: list[Measurement]) -> None:
    picture = st.container()
    typed = controls("replay").text_input(
        "Replay a sentence of your own",
        placeholder="Replay a sentence of your own",
        label_visibility="collapsed",
        **bound("tr_text"),
    )
    with picture:
        try:
            show_replay(run, measurements, typed)
        except SeqlensError as error:
            show_error(error)
    left, right = st.columns(2)
    with left:
        show_chart(loss_chart(measurements), "losses", "Training and validation loss by update")
    with right:
        show_chart(score_chart(measurements), "scores", "BLEU and exact matches by update")


def _show_settings(run: Run, status: Status) -> None:
    recipe = load_recipe(run.folder)
    st.caption(
        literal(
            f"{run.setup().origin.name}: {recipe.architecture.describe()}; teacher forcing: "
            f"{recipe.teacher_forcing.schedule}; {describe_budget(recipe.budget)}. "
            + (describe_sizes(status.sizes) if status.sizes else "")
        )
    )
    flat = {
        name: value
        for table, entry in recipe.model_dump(exclude={"corpus", "mix"}, exclude_none=True).items()
        for name, value in (entry.items() if isinstance(entry, dict) else [(table, entry)])
    }
    mixed = zip(run.setup().mixed, recipe.mix, strict=False)
    flat |= {f"weight of {origin.name}": entry.weight for origin, entry in mixed}
    with controls("settings"), st.expander("All its settings"):
        show_table(
            ("Setting", "Value"),
            [(setting_label(name), str(value)) for name, value in flat.items()],
        )
