"""A system's translations of a whole test set, cached on disk by model and data."""

import hashlib
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from seqlens.errors import SeqlensError
from seqlens.evaluation.output_key import output_key
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.search.batching import batch_rows
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Hypothesis
from seqlens.search.translator import Translator
from seqlens.storage import home, read_json, trim_cache, write_json

# Told what is being done and the share of it that is done. It cancels the work by raising.
Progress = Callable[[str, float], None]

_CACHE_BYTES = 200_000_000


@dataclass(frozen=True)
class System:
    """A model with a way to search."""

    translator: Translator
    settings: SearchSettings

    @property
    def label(self) -> str:
        beam = self.settings.beam
        reading = ", as typed" if self.translator.as_typed else ""
        search = ("greedy" if beam == 1 else f"beam {beam}") + ", int8" * self.translator.int8
        return f"{self.translator.name}, {search}{reading}"


class Output(NamedTuple):
    """One translation of a test sentence."""

    text: str
    logprob: float
    finished: bool


class Decoding(NamedTuple):
    """A system's outputs by their place in the test set, less those that are too long."""

    best: dict[int, Output]  # by the system's ranking
    likeliest: dict[int, Output]  # by log-probability alone, from the same search
    seconds: float


def no_progress(label: str, done: float) -> None:
    """The `Progress` of a caller that shows none."""


def part_of(progress: Progress, start: float, share: float) -> Progress:
    """The progress of a step that begins at `start` and makes up `share` of the work."""
    return lambda label, done: progress(label, start + share * done)


def decode(
    system: System, data: EvaluationSet, progress: Progress = no_progress, *, fresh: bool = False
) -> Decoding:
    """Translate a test set, or read it from the cache unless `fresh`."""
    path = _cache_path(system, data)
    if not fresh:
        with suppress(SeqlensError, KeyError, TypeError, ValueError):  # missing or damaged
            return _read(path)
    decoding = _translate(system, [example.source for example in data.examples], progress)
    with suppress(OSError):  # a full or read-only disk must not cost the result
        _write(path, decoding)
    return decoding


def _translate(system: System, sources: Sequence[str], progress: Progress) -> Decoding:
    lengths = _token_counts(system.translator, sources)
    order = sorted(lengths, key=lengths.__getitem__)  # batches of like length waste least
    size = max(1, batch_rows(system.translator.model) // system.settings.beam)
    total = sum(lengths.values())
    best, likeliest, seconds, done = {}, {}, 0.0, 0
    for start in range(0, len(order), size):
        progress(f"Translating with {system.label}: {start:,} of {len(order):,}", done / total)
        rows, began = order[start : start + size], time.perf_counter()
        traces = system.translator.translate_all((sources[i] for i in rows), system.settings)
        for row, trace in zip(rows, traces, strict=True):
            top = max(trace.hypotheses + trace.outranked, key=lambda found: found.logprob)
            best[row] = _output(trace.best)
            likeliest[row] = best[row] if top is trace.best else _output(top)
            done += lengths[row]
        seconds += time.perf_counter() - began
    return Decoding(best, likeliest, seconds)


def _token_counts(translator: Translator, sources: Sequence[str]) -> dict[int, int]:
    counts = {}
    for row, source in enumerate(sources):
        with suppress(SeqlensError):  # over the limit; the report counts these
            counts[row] = len(translator.encode_source(source).ids)
    return counts


def _output(hypothesis: Hypothesis) -> Output:
    return Output(hypothesis.text, hypothesis.logprob, hypothesis.finished)


def _cache_path(system: System, data: EvaluationSet) -> Path:
    key = f"{output_key(system.translator)} {data.fingerprint} {system.settings.model_dump_json()}"
    return home() / "cache" / "translations" / f"{hashlib.sha256(key.encode()).hexdigest()}.json"


def _read(path: Path) -> Decoding:
    stored = read_json(path)
    best, others = (
        {int(row): Output(*output) for row, output in dict(stored[name]).items()}
        for name in ("best", "likeliest")
    )
    return Decoding(best, best | others, float(stored["seconds"]))


def _write(path: Path, decoding: Decoding) -> None:
    best, likeliest, seconds = decoding
    others = {row: output for row, output in likeliest.items() if output is not best[row]}
    path.parent.mkdir(parents=True, exist_ok=True)
    write_json(path, {"best": best, "likeliest": others, "seconds": seconds}, indent=None)
    trim_cache(path.parent, _CACHE_BYTES)
