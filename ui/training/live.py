"""A run's progress, which is polled every second. The page is redrawn when a run changes."""

import html
from collections.abc import Sequence

import streamlit as st

from seqlens.runs.run import Run, Status
from seqlens.runs.wording import duration
from seqlens.training.store import METRICS
from ui.server.private_runs import visible_runs

Summary = tuple[tuple[str, str, int], ...]

_ACTIVE = ("queued", "starting", "running", "stopping")
_POLL_SECONDS = 1
_IDLE_SECONDS = 10  # a run may be started in another tab, or by a command


def summarise(runs: Sequence[Run]) -> Summary:
    """A summary of the runs, which changes when one comes, goes, changes state or is validated."""
    return tuple((run.name, state_word(run, run.status()), _log_size(run)) for run in runs)


def poll_runs(summary: Summary, run: Run | None) -> None:
    """Poll the runs. Between validations only the status is redrawn, so charts do not flicker."""
    is_active = any(
        state in ("queued", "starting", "running", "stopping") for _, state, _ in summary
    )
    is_first = True

    @st.fragment(run_every=_POLL_SECONDS if is_active else _IDLE_SECONDS)
    def poll() -> None:
        nonlocal is_first
        if not is_first and summarise(visible_runs()) != summary:
            st.rerun()
        is_first = False
        if run and run.exists():
            _show_status(run, run.status())

    poll()


def state_word(run: Run, status: Status) -> str:
    if status.active and run.stop_requested():
        return "stopping"
    if status.launched and status.active:
        return "starting"
    return "starting" if status.state == "running" and not status.sizes else status.state


def _show_status(run: Run, status: Status) -> None:
    facts = [f"{status.fraction:.0%}", f"update {status.update:,}", f"epoch {status.epoch:.1f}"]
    if state_word(run, status) == "queued":
        facts.insert(0, "waiting for the runs before it")
    if status.state == "running" and status.seconds_left is not None:
        facts.append(f"{duration(status.seconds_left)} left")
    if status.tokens_per_second is not None and status.loss is not None:
        facts += [f"{status.tokens_per_second:,.0f} tokens/s", f"loss {status.loss:.3f}"]
    if status.epsilon is not None:
        facts.append(f"ε {status.epsilon:.2f}")
    spans = "".join(f"<span>{html.escape(fact)}</span>" for fact in facts)
    percent = f"{100 * status.fraction:.1f}"
    st.html(
        f'<div class="seqlens-status"><b>{state_word(run, status).capitalize()}</b>{spans}'
        f'<div class="bar" role="progressbar" aria-label="Training" aria-valuenow="{percent}">'
        f'<div style="width: {percent}%"></div></div></div>'
    )


def _log_size(run: Run) -> int:
    try:
        return (run.folder / METRICS).stat().st_size
    except OSError:
        return 0
