import threading

import pytest

from ui.server.turns import Turns


def visit(turns, log):
    def run():
        with turns.take():
            log.append("second")

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread


def test_a_page_waits_for_the_one_before():
    turns, log = Turns(600), []
    with turns.take():
        second = visit(turns, log)
        second.join(0.1)
        log.append("first")
    second.join(60)
    assert log == ["first", "second"]


def test_a_slow_page_does_not_hold_up_the_others():
    turns, log = Turns(0.01), []
    with turns.take():
        visit(turns, log).join(60)
        assert log == ["second"]


def test_a_page_that_fails_gives_up_its_turn():
    turns, log = Turns(600), []
    with pytest.raises(KeyError), turns.take():
        raise KeyError
    visit(turns, log).join(60)
    assert log == ["second"]


def test_a_pause_ends_when_another_page_waits():
    turns, log = Turns(600), []
    with turns.take():
        second = visit(turns, log)
        turns.pause(600)
        log.append("first")
    second.join(60)
    assert log == ["first", "second"]


def test_two_lanes_let_two_pages_run_and_no_third():
    turns, log = Turns(600, lanes=2), []
    with turns.take():
        with turns.take():
            third = visit(turns, log)
            third.join(0.1)
            assert log == []
        third.join(60)
        assert log == ["second"]


def test_a_page_that_waits_for_long_work_lets_the_next_one_run():
    turns, log = Turns(600), []
    with turns.take():
        turns.step_aside()
        visit(turns, log).join(60)
        assert log == ["second"]
