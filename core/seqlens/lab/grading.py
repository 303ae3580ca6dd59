"""Grading a folder of submissions: a table, a page for each student, and Gradescope's results."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from seqlens.errors import SeqlensError
from seqlens.figures.tables import to_csv
from seqlens.lab.checking import SUFFIXES, Limits, check_file
from seqlens.lab.exercises.inputs import EXERCISES
from seqlens.lab.feedback import feedback_page, headline, result_text
from seqlens.lab.handouts import NOTEBOOK, SCRIPT
from seqlens.lab.results import Report, Result
from seqlens.storage import write_bytes, write_json

TABLE, FEEDBACK, RESULTS = "grades.csv", "feedback.html", "results.json"


class Submission(NamedTuple):
    name: str
    files: list[Path]  # a student may hand in both the script and the notebook


def find_submissions(folder: Path, out: Path) -> list[Submission]:
    """The submissions in a folder, which has a file or a subfolder for each student."""
    if not folder.is_dir():
        raise SeqlensError(f"{folder} is not a folder.")
    found: dict[str, list[Path]] = {}
    for path in filter(_is_handed_in, sorted(folder.iterdir())):
        if path.is_dir() and path.resolve() != out.resolve() and not (path / TABLE).exists():
            found.setdefault(path.name, []).extend(_files_in(path))
        elif path.is_file() and path.suffix.lower() in (*SUFFIXES, ".zip"):
            found.setdefault(path.stem, []).extend([path] * (path.suffix.lower() in SUFFIXES))
    if not found:
        raise SeqlensError(f"{folder} holds no .py file, no notebook and no student's folder.")
    return [Submission(*entry) for entry in found.items()]


def grade(
    folder: Path, out: Path, limits: Limits, progress: Callable[[str, float], None]
) -> dict[str, Report]:
    submissions, reports = find_submissions(folder, out), {}
    out.mkdir(parents=True, exist_ok=True)
    write_bytes(out / TABLE, b"")  # marks the folder as no student's
    pool = ThreadPoolExecutor(min(8, os.cpu_count() or 1))
    try:
        checked = pool.map(lambda submission: _best_report(submission, limits), submissions)
        for (name, _), report in zip(submissions, checked, strict=True):
            reports[name] = report
            _save(report, name, out / "students" / name)
            progress("Grading", len(reports) / len(submissions))
    finally:
        pool.shutdown(cancel_futures=True)
        write_bytes(out / TABLE, to_csv(_rows(reports)).encode(errors="replace"))
    if len(reports) == 1:  # as in Gradescope, which looks for it here
        write_json(out / RESULTS, gradescope_results(*reports.values()))
    return reports


def gradescope_results(report: Report) -> dict[str, Any]:
    tests = [
        {
            "name": result.name,
            "name_format": "text",
            "score": int(result.status == "passed"),
            "max_score": 1,
            "status": "passed" if result.status == "passed" else "failed",
            "output": result_text(result) or result.status,
            "output_format": "text",
        }
        for result in report.results
    ]
    output = "\n".join([headline(report), *report.problems])
    return {"score": report.passed, "output": output, "output_format": "text", "tests": tests}


def _is_handed_in(path: Path) -> bool:
    return not path.name.startswith((".", "__"))


def _files_in(folder: Path) -> list[Path]:
    """The files with the handout's names, or else the folder's only script or notebook."""
    code = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in SUFFIXES
        and path.is_file()
        and all(_is_handed_in(Path(part)) for part in path.relative_to(folder).parts)
    ]
    named = [path for path in code if path.name.lower() in (SCRIPT, NOTEBOOK)]
    return named[:2] or code * (len(code) == 1)


def _best_report(submission: Submission, limits: Limits) -> Report:
    """The better report of a student's files: she was handed two, and has worked in one."""
    if submission.files:
        reports = (check_file(path, limits) for path in submission.files)
        return max(
            reports, key=lambda r: (r.passed, -sum(x.status == "not begun" for x in r.results))
        )
    results = [Result(name=name, status="not begun") for name in EXERCISES]
    problem = f"No {SCRIPT} or {NOTEBOOK} was found. A zip must be unpacked first."
    return Report(results=results, problems=[problem])


def _save(report: Report, name: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_bytes(folder / FEEDBACK, feedback_page(report, name).encode(errors="replace"))
    write_json(folder / RESULTS, gradescope_results(report))


def _rows(reports: dict[str, Report]) -> Iterator[list[object]]:
    yield ["student", "passed", "of", *EXERCISES, "problems"]
    for name, report in reports.items():
        statuses = [result.status for result in report.results]
        yield [name, report.passed, len(statuses), *statuses, " ".join(report.problems)]
