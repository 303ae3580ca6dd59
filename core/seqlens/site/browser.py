"""The functions that the site's pages call, in Pyodide. Each imports only what it needs."""

import json
import math
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seqlens.errors import SeqlensError
from seqlens.model.loaders import load_model
from seqlens.search.translator import Translator
from seqlens.storage import shipped_folder

if TYPE_CHECKING:
    from seqlens.lab.results import Reward
    from seqlens.lecture.deck import Lecture

OWN_MODELS, OWN_LECTURE = "own-models", "own-lecture"  # beside the shipped models' folder

_names: dict[str, Any] = {}  # what the student's code has defined
_running: set[str] = set()  # those of her exercises that give an answer


def answer(name: str, arguments: str) -> str:
    """Call a function of this module. Both its arguments and the reply are JSON."""
    try:
        return json.dumps({"value": globals()[name](**json.loads(arguments))})
    except SeqlensError as error:
        return json.dumps({"refusal": str(error)})


def slide(name: str, lang: str, sentence: str) -> dict[str, Any]:
    return _lecture().slide(name, lang, sentence)


def prepare_lecture(models: list[str]) -> None:
    """Do now what the first typed sentence would otherwise wait for."""
    _lecture()
    for name in models:
        _load(name)


def figure(model: str, search: dict[str, Any], sampling: dict[str, Any], **fields: Any) -> Any:
    from seqlens.search.settings import SamplingSettings, SearchSettings
    from seqlens.site.views import DRAWS, Subject, view_of

    subject = Subject(
        search=SearchSettings(**search),
        sampling=SamplingSettings(count=DRAWS).replace(**sampling),
        is_live=True,
        **fields,
    )
    return view_of(subject, _load(model))._asdict()


def prepare_lab() -> None:
    """Do now what the first run would otherwise wait for."""
    for name in ("submission", "feedback", "reward"):
        import_module(f"seqlens.lab.{name}")


def load_work(parts: dict[str, str]) -> list[str]:
    """Run the parts of the student's file, and give what failed."""
    from seqlens.lab.submission import run_sources

    names, problems = run_sources(parts.items(), Path("lab.py"))
    _names.clear()
    _names.update(names)
    _running.clear()
    return problems


def check(name: str) -> dict[str, str]:
    from seqlens.lab.feedback import result_html
    from seqlens.lab.submission import try_and_listen

    result = try_and_listen(name, _names.get(name))
    if result.ran:
        _running.add(name)
    return {"status": result.status, "html": result_html(result)}


def show_reward(sentence: str) -> dict[str, Any]:
    """Her functions inside the real model: sentences, each with the view that goes under it."""
    from seqlens.lab.reward import RUNNABLE, reward
    from seqlens.lab.submission import listening

    if not (functions := {name: _names[name] for name in RUNNABLE if name in _running}):
        return {"texts": [], "problems": []}
    with listening():
        found = reward(functions, sentence)
    return {"texts": _reward_texts(found), "problems": found.problems}


def _reward_texts(found: "Reward") -> list[dict[str, Any]]:
    from seqlens.figures.attention.heatmap import matrix_data
    from seqlens.lab import feedback

    texts: list[dict[str, Any]] = []
    if picture := found.attention:
        data = matrix_data(picture.values, picture.columns, picture.rows)
        data |= {"alt": picture.title, "name": "your-attention", "height": 240}
        texts.append({"text": feedback.reward_sentence(found), "view": "heatmap", "data": data})
        if not all(math.isfinite(value) for row in picture.values for value in row):
            texts = [{"text": "Some of your attention's weights are NaN or infinite."}]
    if found.searches:
        text, data = feedback.searches_sentence(found), feedback.searches_data(found)
        texts.append({"text": text, "view": "two_searches", "data": data})
    return texts


@cache
def _lecture() -> "Lecture":
    from seqlens.lecture.deck import Lecture

    own = shipped_folder().with_name(OWN_LECTURE)
    return Lecture(own if own.is_dir() else None, _load)


@cache
def _load(name: str) -> Translator:
    own = shipped_folder().with_name(OWN_MODELS) / name
    return Translator(load_model(own if own.is_dir() else shipped_folder() / name), name)
