"""Released figure functions, most of which ran a model. Each docstring is its warning's advice."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from seqlens.analysis.probes import Loss, compare_forcing, source_gradients
from seqlens.analysis.task_solution import solve_task
from seqlens.analysis.toy_model import ToyModel, toy_searches
from seqlens.figures.assets import view_modules
from seqlens.figures.attention.alignment import Unit
from seqlens.figures.study import architectures
from seqlens.figures.study.series import Series
from seqlens.figures.study.teacher_forcing import forcing_data
from seqlens.figures.toy_search import trees
from seqlens.figures.training import replay
from seqlens.search.translator import Translator

_SCRIPT = """const seqlensModules = {modules};
function render(...given) {{
  const drawn = seqlensModules.then(([, view]) => view.render(...given));
  return () => drawn.then((stop) => stop?.());
}}
function mountInStreamlit(component) {{
  const mount = ([base, view]) => base.mountInStreamlit(component, view.render);
  const mounted = seqlensModules.then(mount);
  return () => mounted.then((unmount) => unmount());
}}
"""


def script(name: str) -> str:
    """Use seqlens.figures.assets.view_modules."""
    return _SCRIPT.format(modules=view_modules(name))


def toy_data(model: ToyModel, beam: int = 2) -> dict[str, Any]:
    """Use seqlens.figures.toy_search.trees.toy_data on analysis.toy_model.toy_searches."""
    return trees.toy_data(toy_searches(model, beam))


def forcing_view(
    translator: Translator, source: str, reference: str, epsilon: float, seed: int = 0
) -> dict[str, Any]:
    """Use seqlens.figures.study.teacher_forcing.forcing_data on analysis.probes.compare_forcing."""
    return forcing_data(compare_forcing(translator, source, reference, epsilon, seed))


def sentence_gradient_chart(
    models: Sequence[tuple[Series, Translator, str]], source: str, loss: Loss = "sentence"
) -> go.Figure:
    """Use the one in seqlens.figures.study.architectures, on analysis.probes.source_gradients."""
    return architectures.sentence_gradient_chart(
        [(series, source_gradients(model, source, text, loss)) for series, model, text in models]
    )


def learnt_alignment(translator: Translator, sentence: str, unit: Unit = "word") -> dict[str, Any]:
    """Use seqlens.figures.training.replay.learnt_alignment on a trace."""
    return replay.learnt_alignment(translator.translate(sentence, beam=1), unit)


def task_alignment(
    translator: Translator, task: str, sentence: str, unit: Unit = "word"
) -> dict[str, Any] | None:
    """Use seqlens.figures.training.replay.task_alignment on analysis.task_solution.solve_task."""
    solution = solve_task(translator, task, sentence)
    return replay.task_alignment(solution, unit) if solution else None
