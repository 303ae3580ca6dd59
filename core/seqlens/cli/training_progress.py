"""A run's progress on standard error: a bar on a terminal, and a line for each validation."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import TaskProgressColumn

from seqlens.cli.messages import bars
from seqlens.runs.run import Status
from seqlens.runs.wording import describe_sizes, duration
from seqlens.runs.worker import Watcher
from seqlens.training.store import Measurement, Result


@contextmanager
def training_bar() -> Iterator[Watcher]:
    shown: int | None = None  # validations
    with bars(TaskProgressColumn()) as bar:
        task = bar.add_task("preparing", total=1)

        def watch(status: Status, measurements: list[Measurement]) -> None:
            nonlocal shown
            if shown is None and status.sizes:
                bar.print(describe_sizes(status.sizes))
            for measurement in measurements[shown:]:
                bar.print(_describe_measurement(measurement))
            shown = len(measurements)
            bar.update(task, completed=status.fraction, description=_describe_status(status))

        yield watch


def _describe_measurement(m: Measurement) -> str:
    others = (f"\n{'':13}  {result.corpus}: {_describe_result(result)}" for result in m.mixed)
    return f"update {m.update:>6}  ε {m.epsilon:.2f}  {_describe_result(m)}{''.join(others)}"


def _describe_result(r: Measurement | Result) -> str:
    return (
        f"loss {r.forced_loss:.3f} forced, {r.free_loss:.3f} free  "
        f"BLEU {r.bleu:.1f}  exact {r.exact:.1f}%"
    )


def _describe_status(status: Status) -> str:
    if None in (status.loss, status.tokens_per_second) or status.seconds_left is None:
        return "starting"
    return (
        f"loss {status.loss:.3f}  {status.tokens_per_second:,.0f} tokens/s  "
        f"{duration(status.seconds_left)} left"
    )
