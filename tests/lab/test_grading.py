"""A class's submissions, as careless as real ones."""

import csv
import json
from pathlib import Path

import pytest

from seqlens.errors import SeqlensError
from seqlens.lab.checking import Limits, check_file
from seqlens.lab.grading import grade
from seqlens.lab.handouts import write_handouts
from tests.lab import solutions

SOLVED = Path(solutions.__file__).read_text("utf-8")
LOUD = (
    "def rnn_cell(*_):\n    print('<b>printed</b>')\n    raise ValueError('<script>x</script>')\n"
)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("while True: print('again')", "ran out of time"),
        ("import os; os._exit(3)", "ended the whole process"),
        ("import time; kept = np.ones(60_000_000); time.sleep(60)", "more than 400 MB"),
    ],
)
def test_a_stopped_exercise_costs_no_other(tmp_path, body, cause):
    (tmp_path / "lab.py").write_text(f"{SOLVED}\ndef gru_cell(*_):\n    {body}\n", "utf-8")
    report = check_file(tmp_path / "lab.py", Limits(megabytes=400))
    assert [r.name for r in report.results if r.status != "passed"] == ["gru_cell"]
    assert cause in report.results[1].message


def test_a_file_that_never_loads_is_stopped(tmp_path):
    (tmp_path / "lab.py").write_text("while True: pass")
    report = check_file(tmp_path / "lab.py", Limits(seconds=1))
    assert {result.status for result in report.results} == {"stopped"}


def test_a_class_gets_a_table_pages_and_results_in_which_text_stays_text(tmp_path):
    (tmp_path / "=1+1 & co.py").write_text(SOLVED + LOUD, "utf-8")
    (tmp_path / "broken.py").write_text("def rnn_cell(:\n")
    script, _ = write_handouts(tmp_path / "김민지" / "homework")
    script.write_text(SOLVED, "utf-8")
    (tmp_path / "empty").mkdir()
    out = tmp_path / "grades"
    grade(tmp_path, out, Limits(), lambda *_: None)
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as table:
        rows = {row["student"]: row for row in csv.DictReader(table)}
    scores = {name: row["passed"] for name, row in rows.items()}
    assert scores == {"'=1+1 & co": "15", "broken": "0", "empty": "0", "김민지": "16"}
    assert "line 1: SyntaxError" in rows["broken"]["problems"]
    assert "No lab.py" in rows["empty"]["problems"]
    page = (out / "students" / "=1+1 & co" / "feedback.html").read_text("utf-8")
    assert all(text in page for text in ("&lt;script&gt;x", "&lt;b&gt;printed", "1+1 &amp; co"))
    results = json.loads((out / "students" / "=1+1 & co" / "results.json").read_text("utf-8"))
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 15
    assert {test["output_format"] for test in results["tests"]} == {"text"}


def test_one_submission_is_reported_where_gradescope_looks_also_a_second_time(cli, tmp_path):
    (tmp_path / "lab.py").write_text(SOLVED, "utf-8")
    for _ in range(2):
        assert "no sandbox" in cli("grade", tmp_path).stderr
        assert json.loads((tmp_path / "grades" / "results.json").read_text())["score"] == 16


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(SeqlensError, match=r"holds no \.py file"):
        grade(tmp_path, tmp_path / "grades", Limits(), lambda *_: None)
