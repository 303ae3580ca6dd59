"""Outside models agree with the library's own `generate`, scores and attention."""

import numpy as np
import pytest
import torch
import transformers as hf

import seqlens
from seqlens.analysis.anatomy import activations_of
from seqlens.errors import SeqlensError
from seqlens.search.settings import SamplingSettings, SearchSettings, Steering
from tests.outside import FAMILIES, save_tiny

SENTENCE = "the cat sees a red dog."
PREFIX = "translate English to French: "
SHORT = SearchSettings(beam=3, max_steps=6)


class Library:
    """The model as the library's own users run it."""

    def __init__(self, place, family):
        self.network = hf.AutoModelForSeq2SeqLM.from_pretrained(place, attn_implementation="eager")
        self.tokenizer = hf.AutoTokenizer.from_pretrained(place)
        self.prefix, self.options = PREFIX * (family == "t5"), {}
        if codes := {"m2m100": ("en", "__fr__"), "nllb": ("eng_Latn", "fra_Latn")}.get(family):
            self.tokenizer.src_lang = codes[0]
            self.options["forced_bos_token_id"] = self.tokenizer.convert_tokens_to_ids(codes[1])
        self.lead = 1 if family in ("t5", "marian") else 2

    def read(self, text):
        return self.tokenizer(self.prefix + text, return_tensors="pt")

    def greedy(self, text, steps):
        limit = steps + self.lead - 1
        return self.network.generate(
            **self.read(text), num_beams=1, max_new_tokens=limit, **self.options
        )

    @torch.no_grad()
    def forced(self, text, written):
        output = self.network(
            **self.read(text), decoder_input_ids=written[:, :-1], output_attentions=True
        )
        logprobs = output.logits.log_softmax(-1).gather(2, written[:, 1:, None])
        attention = torch.stack(output.cross_attentions).mean((0, 1, 2))
        return logprobs.flatten()[self.lead - 1 :], attention[self.lead - 1 :]


@pytest.fixture(scope="module", params=FAMILIES)
def pair(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    return seqlens.load(save_tiny(request.param, folder)), Library(folder, request.param)


def check_against_library(translator, library, text, steps):
    trace, written = translator.translate(text, 1, max_steps=steps), library.greedy(text, steps)
    assert list(trace.best.ids) == written[0, library.lead :].tolist()
    logprobs, attention = library.forced(text, written)
    assert trace.best.token_logprobs == pytest.approx(logprobs.tolist(), abs=2e-3)
    own = attention[:, -len(trace.source_ids) :]
    wanted = own / own.sum(1, keepdim=True)
    torch.testing.assert_close(torch.tensor(trace.best.attention), wanted, atol=1e-3, rtol=0)
    return trace


def test_width_one_is_generate(pair):
    trace = check_against_library(*pair, SENTENCE, 8)
    assert "".join(trace.source_tokens).replace("▁", " ").strip() == f"{SENTENCE}</s>"


def test_every_hypothesis_of_a_padded_batch_equals_its_forced_decoding(pair):
    translator, network = pair[0], pair[0].model.network
    for trace in translator.translate_all(["le chat", SENTENCE, "a dog."], SHORT, record=True):
        for found in trace.hypotheses:
            inputs = (translator.model.target.start_id, *found.ids[:-1])
            logprobs, attention = network.teacher_force(trace.source_ids, inputs)
            chosen = logprobs[range(len(inputs)), list(found.ids)]
            assert found.token_logprobs == pytest.approx(chosen.tolist(), abs=2e-3)
            np.testing.assert_allclose(found.attention, attention, atol=1e-3)


def test_a_capture_replays_moved_attention_and_its_scores_give_its_weights(pair):
    translator = pair[0]
    first = translator.search(SENTENCE, SHORT).best.ids[0]
    trace = translator.search(SENTENCE, SHORT, Steering(prefix=(first,), moved=((0, (2,)),)))
    assert trace.best.attention[0][2] == pytest.approx(1)
    found = activations_of(translator.model, trace)
    chosen = found["logprobs"][0, range(len(trace.best.ids)), list(trace.best.ids)]
    assert trace.best.token_logprobs == pytest.approx(chosen.tolist(), abs=2e-3)
    for kind in ("cross", "encoder", "decoder"):
        wanted = torch.tensor(found[f"{kind}.scores"]).softmax(-1)
        np.testing.assert_allclose(found[f"{kind}.weights"], wanted, atol=1e-4)


def test_embeddings_lead_to_the_same_prediction(pair):
    network, source = pair[0].model.network, pair[0].encode_source(SENTENCE).ids
    inputs = (pair[0].model.target.start_id, 7, 8)
    found = network.next_logprobs(network.source_embeddings(source)[0][None], inputs)[0]
    np.testing.assert_allclose(found, network.teacher_force(source, inputs)[0][-1], atol=1e-3)


def test_a_typed_end_token_is_only_text(pair):
    ids = pair[0].encode_source("the </s> cat <pad>").ids
    source = pair[0].model.source
    assert (ids.count(source.end_id), ids.count(source.pad_id)) == (1, 0)


def test_t5_small_translates_to_french_as_the_library_does():
    name = "google-t5/t5-small"
    try:
        translator = seqlens.load(f"hf:{name}")
    except SeqlensError as error:
        pytest.skip(str(error))
    trace = check_against_library(translator, Library(name, "t5"), "The house is red.", 20)
    assert trace.text == "La maison est rouge."
    assert trace.source_tokens == ("▁The", "▁house", "▁is", "▁red", ".", "</s>")
    german = seqlens.load(f"hf:{name}?to=de")
    assert german.translate("The house is red.").text == "Das Haus ist rot."
    assert german.model.files is translator.model.files


def test_each_draw_has_the_librarys_log_probabilities(pair):
    translator, library = pair
    trace = translator.draw(SENTENCE, SamplingSettings(count=8, temperature=3, top_k=3), SHORT)
    assert len({draw.ids for draw in trace.hypotheses}) > 2
    for draw in trace.hypotheses:
        written = torch.tensor([[*translator.model.network.target_lead.ids, *draw.ids]])
        logprobs, _ = library.forced(SENTENCE, written)
        assert draw.token_logprobs == pytest.approx(logprobs.tolist(), abs=2e-3)
