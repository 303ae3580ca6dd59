"""Scripts and links that were written for the released version keep working."""

import json

import pytest

from tests.released import record
from ui.navigation import PAGES

COMMANDS, ROUTES = (
    json.loads((record.HERE / f"{name}.json").read_text("utf-8")) for name in ("commands", "routes")
)
_VARYING = ("seconds", "command", "signature", "signatures", "chrf_signature")


def assert_holds(now, then, place=""):
    """`now` may have more fields."""
    if isinstance(then, dict):
        for name in then:
            assert name in now, f"{place}.{name}"
            if name not in _VARYING:
                assert_holds(now[name], then[name], f"{place}.{name}")
    elif isinstance(then, list):
        for number, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}[{number}]")
    else:
        assert now == pytest.approx(then, abs=1e-4), place


@pytest.mark.parametrize("command", COMMANDS)
def test_a_commands_json_is_what_it_was(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert_holds(record.output_of(command), COMMANDS[command])


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_keeps_its_parameters(route):
    assert route in PAGES
    retired = {"guess1"}  # CHANGELOG.md gives the step to upgrade
    assert set(record.url_parameters(route)) >= set(ROUTES[route]) - retired
