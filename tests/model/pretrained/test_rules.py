"""A model's own minimum length and n-gram blocking, held against the library's `generate`."""

import json

import pytest
import torch
import transformers as hf
from hypothesis import given
from hypothesis import strategies as st

import seqlens
from seqlens.analysis.diagnosis import diagnose
from seqlens.errors import SeqlensError
from seqlens.evaluation.output_key import output_key
from seqlens.figures.beam.captions import frames
from seqlens.model.rules import Rules
from seqlens.search.settings import SearchSettings
from tests.model.pretrained.test_families import SENTENCE, Library
from tests.outside import save_tiny


def with_settings(folder, file="generation_config.json", **settings):
    (folder / file).write_text(json.dumps(json.loads((folder / file).read_text()) | settings))
    return seqlens.load(f"hf:{folder}")


@given(st.lists(st.integers(0, 3), max_size=12), st.integers(1, 4))
def test_blocking_is_the_librarys(written, size):
    block = hf.NoRepeatNGramLogitsProcessor(size)
    blocked = block(torch.tensor([[3, *written]]), torch.zeros(1, 4))[0].isinf()
    assert Rules(0, size, (3,)).struck(written, 9) == set(blocked.nonzero().flatten().tolist())


@pytest.mark.parametrize("family", ["bart", "marian"])
def test_width_one_is_generate_and_the_trace_shows_what_was_struck_out(tmp_path, family):
    free = seqlens.load(save_tiny(family, tmp_path)).translate(SENTENCE, 1, max_steps=14)
    translator = with_settings(tmp_path, no_repeat_ngram_size=2)
    trace, library = translator.translate(SENTENCE, 1, max_steps=14), Library(tmp_path, family)
    assert list(trace.best.ids) == library.greedy(SENTENCE, 14)[0, library.lead :].tolist()
    first = next(t for t, step in enumerate(trace.steps) if step.struck)
    (struck,) = trace.steps[first].struck
    assert (struck.id, trace.best.ids[:first]) == (free.best.ids[first], free.best.ids[:first])
    assert struck.logprob == pytest.approx(free.best.token_logprobs[first], abs=1e-4)
    assert any("Struck out" in frame.caption for frame in frames(trace) if frame.step == first)


@pytest.mark.parametrize("setting", ["min_length", "min_new_tokens"])
def test_a_model_that_would_end_at_once_goes_on_as_long_as_the_library_makes_it(tmp_path, setting):
    save_tiny("bart", tmp_path)
    network = hf.AutoModelForSeq2SeqLM.from_pretrained(tmp_path)
    network.final_logits_bias[0, network.config.eos_token_id] = 50
    network.save_pretrained(tmp_path)
    translator = with_settings(tmp_path, **{setting: 7})
    wanted = Library(tmp_path, "bart").greedy(SENTENCE, 30)[0, 2:].tolist()
    trace = translator.translate(SENTENCE, 1)
    assert (list(trace.best.ids), trace.steps[0].struck[0].token) == (wanted, "</s>")
    with pytest.raises(SeqlensError, match="forbid it to end before"):
        diagnose(translator, trace, "a")


def test_no_hypothesis_of_a_batch_repeats_a_run(tmp_path):
    save_tiny("bart", tmp_path)
    translator = with_settings(tmp_path, no_repeat_ngram_size=2)
    for trace in translator.translate_all(["a", SENTENCE, "le chat"], SearchSettings(beam=4)):
        for found in trace.hypotheses:
            runs = list(zip(found.ids, found.ids[1:], strict=False))
            assert len(set(runs)) == len(runs)


def test_the_cache_key_follows_the_settings_beside_the_weights(tmp_path):
    keys = {output_key(seqlens.load(save_tiny("bart", tmp_path)))}
    keys.add(output_key(with_settings(tmp_path, "config.json", activation_function="relu")))
    keys.add(output_key(with_settings(tmp_path, min_length=9)))
    assert len(keys) == 3
