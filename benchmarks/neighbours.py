"""python -m benchmarks.neighbours: the waits for a drawing, its neighbours and an ablation."""

from time import perf_counter

import seqlens
from seqlens.analysis.ablation import switchable_heads
from seqlens.analysis.inspection import inspect
from seqlens.analysis.state_neighbours import nearest_states, state_bank
from seqlens.threads import keep_numpy_to_one_thread

SENTENCE = "She bought a red car yesterday."


def timed(what, function, *args, **kwargs):
    start = perf_counter()
    result = function(*args, **kwargs)
    print(f"  {what}: {1000 * (perf_counter() - start):.0f} ms")
    return result


keep_numpy_to_one_thread()
for name in ("study/always", "en-fr", "en-fr-transformer"):
    print(name)
    translator = seqlens.load(name)
    inspect(translator, "Hello.", gradients=False)  # finds the vocabulary's whole words
    found = timed("drawing, with nearest words", inspect, translator, SENTENCE, gradients=False)
    bank = timed("reading the phrasebook, once a model", state_bank, translator)
    timed("neighbours of every state", nearest_states, bank, found.model, found.trace)
    if heads := switchable_heads(translator.model):
        timed("drawing with a head off", inspect, translator, SENTENCE, off=heads[-1:])
