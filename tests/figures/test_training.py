import pytest

import seqlens
from seqlens.analysis.task_solution import solve_task
from seqlens.figures.palette import SCHEDULE_COLOURS
from seqlens.figures.training.curves import Curve, loss_chart, overlay_chart, schedule_chart
from seqlens.figures.training.replay import learnt_alignment, task_alignment
from seqlens.training.schedules import TeacherForcing
from seqlens.training.store import load_measurements


def links(picture):
    return [
        (row, [column for column, on in zip(picture["source"], weights, strict=True) if on])
        for row, weights in zip(picture["target"], picture["weights"], strict=True)
    ]


def test_the_true_alignment_fits_any_vocabulary(en_fr):
    picture = task_alignment(
        solve_task(en_fr, "grammar", "The small  black goat sees a white house.")
    )
    french = ["La", "petite", "chèvre", "noire", "voit", "une", "maison", "blanche", "."]
    english = ["The", "small", "goat", "black", "sees", "a", "house", "white", "."]
    expected = [(word, [origin]) for word, origin in zip(french, english, strict=True)]
    assert links(picture) == [*expected, ("</s>", [])]
    assert solve_task(en_fr, "grammar", "Hello there.") is None


def test_a_repeated_letter_is_linked_to_its_own_place(en_fr):
    weights = task_alignment(solve_task(en_fr, "reversal", "a a b"))["weights"]
    assert weights == [[0, 0, 1, 0], [0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]


def test_the_digits_of_a_date_are_linked_one_by_one(en_fr):
    picture = task_alignment(solve_task(en_fr, "dates", "20.07.1969"), "subword")
    copied = [(row[-1], [c[-1] for c in columns]) for row, columns in links(picture) if columns]
    assert copied == [(digit, [digit]) for digit in "19690720"]


def test_a_learnt_alignment_is_the_greedy_translations(en_fr, undisturbed):
    trace = en_fr.translate("I see a red car.", beam=1)
    picture = learnt_alignment(trace, "subword")
    assert picture["text"] == trace.text
    assert picture["weights"] == [pytest.approx(row, abs=1e-3) for row in trace.best.attention]
    young = learnt_alignment(seqlens.load(undisturbed).translate("the red cat", beam=1))
    assert [sum(row) for row in young["weights"]] == pytest.approx([1] * len(young["target"]), 0.01)


def test_curves_are_the_logs_numbers(undisturbed):
    log = load_measurements(undisturbed)
    training, forced, free = loss_chart(log).data
    assert list(training.y) == [m.train_loss for m in log[1:]]
    assert list(zip(forced.y, free.y, strict=True)) == [(m.forced_loss, m.free_loss) for m in log]
    curves = [Curve("<b>a</b>", "never", log), Curve("b", "linear", log[:2])]
    first, second = overlay_chart(curves, "bleu", "epoch").data
    assert (first.name, first.line.color) == ("&lt;b&gt;a&lt;/b&gt;", SCHEDULE_COLOURS["never"])
    assert list(second.x) == [m.epoch for m in log[:2]]


def test_a_cut_off_is_drawn_at_its_epoch():
    (line,) = schedule_chart([TeacherForcing(schedule="cutoff", cutoff_epoch=1)], 400, 4).data
    assert list(line.y) == [float(percent < 25) for percent in line.x]
