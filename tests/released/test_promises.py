"""Programs, scripts and links that were written for the released version keep working."""

import importlib
import json
import warnings
from functools import reduce

import pytest

from tests.released import record
from ui.navigation import PAGES

NAMES, COMMANDS, ROUTES = (
    json.loads((record.HERE / f"{name}.json").read_text("utf-8"))
    for name in ("names", "commands", "routes")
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
    assert set(record.url_parameters(route)) >= set(ROUTES[route])


def accepts_every_old_call(now, then):
    """Positions are unchanged, no default is gone, and whatever is new has one."""
    positional = [[p.rstrip("=") for p in side if p[0] != "*"] for side in (now, then)]
    required = [{p.lstrip("*") for p in side if p[-1] != "="} for side in (now, then)]
    names = [{p.strip("*=") for p in side} for side in (now, then)]
    same_places = positional[0][: len(positional[1])] == positional[1]
    return same_places and names[0] >= names[1] and required[0] <= required[1]


@pytest.mark.parametrize("module", NAMES)
def test_every_name_answers_from_its_module_with_its_parameters(module):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        imported = importlib.import_module(module)
        for name, then in NAMES[module].items():
            value = reduce(getattr, name.split("."), imported)
            if then is not None:
                now = record.parameters(value)
                assert accepts_every_old_call(now.split(), then.split()), (name, now, then)
