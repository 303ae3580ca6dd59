"""python -m benchmarks.search: the time to translate one 10-word sentence with its whole trace."""

import statistics
import timeit

import seqlens

SENTENCE = "My sister bought a small red car in Paris yesterday."

translator = seqlens.load("en-fr")
for beam in (1, 5, 10, 20):
    seconds = timeit.repeat(lambda k=beam: translator.translate(SENTENCE, k), number=1, repeat=110)
    warm = [1000 * s for s in seconds[10:]]
    steps = len(translator.translate(SENTENCE, beam).steps)
    median = statistics.median(warm)
    print(f"beam {beam}, {steps} steps: median {median:.1f} ms, worst {max(warm):.1f} ms")
