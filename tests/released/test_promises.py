"""Programs, scripts and links that were written for the released version keep working."""

import importlib
import json
import warnings
from functools import reduce

import pytest

from seqlens.compat.table import MOVED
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


@pytest.mark.parametrize(("old", "new"), MOVED.items())
def test_the_table_holds_released_names_and_each_warns_its_caller(old, new):
    module, _, name = f"seqlens.{old}".partition(":")
    names = [name] if name else [n for n in NAMES[module] if "." not in n]
    assert set(names) <= set(NAMES[module])
    for each in names:
        with pytest.warns(DeprecationWarning, match=f"{each} is deprecated. Use") as caught:
            value = getattr(importlib.import_module(module), each)
        assert caught[0].filename == __file__
        home, _, now = MOVED.get(f"{old}:{each}", new).partition(":")
        present = getattr(importlib.import_module(f"seqlens.{home}"), now or each)
        assert present in (value, getattr(value, "__wrapped__", None))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_program_for_the_released_search_gives_todays_result(en_fr):
    from seqlens.figures.beam_player import player_data
    from seqlens.search.backtrack import build_trace
    from seqlens.search.beam import beam_search
    from seqlens.search.forced import force

    from seqlens.text import corpus

    model, wanted = en_fr.model, en_fr.translate("I like tea.", beam=3)
    source = en_fr.encode_source(wanted.source)
    (history,) = beam_search(model.network, [source.ids], [30], 3, record=True)
    trace = build_trace("", source, history, model.target.pieces, wanted.settings, record=True)
    assert trace.steps == wanted.steps
    forced = force(model.network, source.ids, en_fr.encode_target(trace.text), trace.settings)
    assert (forced.text, forced.logprob) == (wanted.text, pytest.approx(wanted.best.logprob, 1e-4))
    assert player_data(trace, ghost=forced)["tree"]["ghost"]
    assert not hasattr(corpus, "nothing")
