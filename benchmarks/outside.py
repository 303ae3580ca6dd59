"""python -m benchmarks.outside: t5-small at beam 5, in turn with the library's own `generate`."""

import statistics
import time

import transformers

import seqlens

NAME = "google-t5/t5-small"
SENTENCE = "My sister bought a small red car in Paris yesterday."

translator = seqlens.load(f"hf:{NAME}")
tokenizer = transformers.AutoTokenizer.from_pretrained(NAME)
network = transformers.AutoModelForSeq2SeqLM.from_pretrained(NAME)


def generate():
    inputs = tokenizer(f"translate English to French: {SENTENCE}", return_tensors="pt")
    written = network.generate(**inputs, num_beams=5, max_new_tokens=60, early_stopping=True)
    return tokenizer.decode(written[0], skip_special_tokens=True)


rivals = {"generate": generate, "seqlens": lambda: translator.translate(SENTENCE, 5).text}
times = {name: [] for name in rivals}
for _ in range(12):
    for name, translate in rivals.items():
        started = time.perf_counter()
        translate()
        times[name].append(1000 * (time.perf_counter() - started))
for name, translate in rivals.items():
    print(f"{name}: median {statistics.median(times[name][2:]):.0f} ms, “{translate()}”")
