"""The exercises pass right answers, name the classic mistakes, and run inside the real model."""

import json
from pathlib import Path

import numpy as np
import pytest

from seqlens.errors import SeqlensError
from seqlens.figures.attention.alignment import attention_grid
from seqlens.lab.checking import check_file
from seqlens.lab.comparing import try_exercise
from seqlens.lab.exercises.inputs import EXERCISES
from seqlens.lab.exercises.mistakes import MISTAKES
from seqlens.lab.feedback import searches_sentence
from seqlens.lab.handouts import check_lab, write_handouts
from seqlens.lab.reward import BEAM, IN_NETWORK, reward
from tests.lab import solutions

SOLVED = Path(solutions.__file__).read_text("utf-8")


@pytest.mark.parametrize("name", EXERCISES)
def test_an_independent_answer_passes(name):
    assert try_exercise(name, getattr(solutions, name)).status == "passed"


@pytest.mark.parametrize("name", EXERCISES)
def test_each_classic_mistake_fails_and_is_named(name):
    for description, faulty in MISTAKES[name].items():
        result = try_exercise(name, faulty)
        assert (result.status, result.mistake) == ("wrong", description)


def test_the_first_departure_is_marked_in_both_pictures():
    def nearly(s, states):
        return states @ s + (np.arange(len(states)) == 2)

    result = try_exercise("dot_scores", nearly)
    assert "the result at [2] must be" in result.message
    hers, right = result.pictures
    assert (hers.marked, right.marked, result.mistake) == ((0, 2), (0, 2), "")
    assert hers.values[0][2] == pytest.approx(right.values[0][2] + 1)


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize("answer", [None, "text", [[1, 2], [3]], np.full((2, 2, 2), np.nan), {}])
def test_any_other_value_is_wrong_and_breaks_nothing(name, answer):
    assert try_exercise(name, lambda *_: answer).status == "wrong"


@pytest.mark.parametrize("names", [("attention",), ("lstm_cell",), (*IN_NETWORK, "beam_search")])
def test_right_functions_inside_en_fr_give_its_own_translation_and_heatmap(en_fr, names):
    found = reward({name: getattr(solutions, name) for name in names}, "my cat is black")
    own = en_fr.translate("my cat is black", BEAM)
    assert (found.translation, found.problems) == (own.text, [])
    np.testing.assert_allclose(found.attention.values, attention_grid(own).weights, atol=1e-3)
    assert "beam_search" not in names or "just what ours does" in searches_sentence(found)


def test_wrong_functions_show_in_the_pictures():
    def even(scores, states, padding):
        return np.ones(len(states)) / len(states), states.mean(0)

    def narrow(model, end, k, max_steps):
        return solutions.beam_search(model, end, 1, max_steps)

    found = reward({"attention": even, "beam_search": narrow}, "Go home.")
    assert np.ptp(found.attention.values, axis=0).max() < 1e-6
    assert "departs from ours" in searches_sentence(found)


def test_the_handouts_are_not_begun_and_are_never_overwritten(tmp_path):
    script, notebook = write_handouts(tmp_path / "new")
    for path in (script, notebook):
        report = check_file(path)
        assert ({r.status for r in report.results}, report.problems) == ({"not begun"}, [])
    notebook.unlink()
    with pytest.raises(SeqlensError, match="exists already"):
        write_handouts(script.parent)
    assert not notebook.exists()


def test_the_notebook_runs_and_shows_its_feedback(tmp_path):
    names = {}
    for cell in json.loads(write_handouts(tmp_path)[1].read_text("utf-8"))["cells"][1:]:
        exec(cell["source"], names)
    shown = check_lab(names | {"attention": solutions.attention})._repr_html_()
    assert "1 of 16 exercises pass" in shown
    assert "With your attention inside it" in shown


def test_the_command_checks_and_rewards_in_one_step(cli, tmp_path):
    careless = SOLVED.replace("W @ x + U @ h + b)\n", "W @ x + U @ h)\n") + "print(1 / 0)\n"
    (tmp_path / "lab.py").write_bytes(careless.replace("\n", "\r\n").encode("utf-8-sig"))
    done = cli("check", tmp_path / "lab.py", "--sentence", "The door is green.")
    for line in ("15 of 16", "The bias is missing.", "ZeroDivisionError", "So does en-fr itself."):
        assert line in done.stdout
    assert done.returncode == 1
    assert "Your attention" in (tmp_path / "lab-feedback.html").read_text("utf-8")
