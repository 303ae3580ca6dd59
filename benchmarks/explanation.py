"""python -m benchmarks.explanation: explaining ten words, and searching Tatoeba for them."""

import statistics
import timeit
from functools import partial
from typing import get_args

import seqlens
from seqlens.analysis.attribution import Method
from seqlens.model.registry import find_model
from seqlens.runs.training_text import training_text

SENTENCE = "My sister bought a small red car in Paris yesterday."


def report(what, work, repeat=9):
    seconds = statistics.median(timeit.repeat(work, number=1, repeat=repeat))
    print(f"{what}: {1000 * seconds:,.0f} ms", flush=True)


translator = seqlens.load("en-fr")
for method in get_args(Method):
    report(method, partial(seqlens.explain, SENTENCE, model=translator, method=method))
text = training_text(find_model("en-fr"), translator.model.data)
report("the first indexing", lambda: text.index.build(text.read()), repeat=1)
report("the nearest pairs", partial(text.index.nearest, SENTENCE))
