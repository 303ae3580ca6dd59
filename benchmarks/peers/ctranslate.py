"""python -m benchmarks.peers.ctranslate: a seqlens Transformer's own weights in CTranslate2.

Run it with a Python that has both. It decodes the same sentences with each, at beam 5.
"""

import tempfile
import time
from dataclasses import replace
from functools import partial

import ctranslate2
import torch
from ctranslate2.specs import TransformerSpec

import seqlens
from seqlens.corpora.catalogue import load_splits
from seqlens.metrics.scores import corpus_scores
from seqlens.networks.transformer.layers import add_positions
from seqlens.text.subwords import join_tokens


def set_linear(spec, *layers):
    """CTranslate2 keeps the projections of one input as one matrix."""
    spec.weight = torch.cat([layer.weight for layer in layers]).numpy()
    spec.bias = torch.cat([layer.bias for layer in layers]).numpy()


def set_norm(spec, norm):
    spec.gamma, spec.beta = norm.weight.numpy(), norm.bias.numpy()


def set_stack(spec, stack):
    width = stack.embedding.embedding_dim
    spec.position_encodings.encodings = add_positions(torch.zeros(1, 1024, width))[0].numpy()
    set_norm(spec.layer_norm, stack.norm)
    for theirs, ours in zip(spec.layer, stack.layers, strict=True):
        own, feed = ours.attention, ours.feed_forward
        set_norm(theirs.self_attention.layer_norm, ours.norm)
        set_linear(theirs.self_attention.linear[0], own.query, own.key, own.value)
        set_linear(theirs.self_attention.linear[1], own.output)
        set_norm(theirs.ffn.layer_norm, feed.norm)
        set_linear(theirs.ffn.linear_0, feed.expand)
        set_linear(theirs.ffn.linear_1, feed.contract)
        if cross := getattr(ours, "cross_attention", None):
            set_norm(theirs.attention.layer_norm, ours.cross_norm)
            parts = [cross.query], [cross.key, cross.value], [cross.output]
            for linear, layers in zip(theirs.attention.linear, parts, strict=True):
                set_linear(linear, *layers)


def convert(model, folder):
    encoder, decoder, shape = model.twin.encoder, model.twin.decoder, model.architecture
    spec = TransformerSpec.from_config(shape.layers, shape.heads)
    set_stack(spec.encoder, encoder)
    set_stack(spec.decoder, decoder)
    spec.encoder.embeddings[0].weight = encoder.embedding.weight.numpy()
    spec.decoder.embeddings.weight = decoder.embedding.weight.numpy()
    spec.decoder.projection.weight = decoder.embedding.weight.numpy()
    spec.decoder.projection.bias = decoder.output_bias.numpy()
    spec.config.layer_norm_epsilon = 1e-5
    spec.register_source_vocabulary(model.source.pieces)
    spec.register_target_vocabulary(model.target.pieces)
    spec.validate()
    spec.optimize()
    spec.save(folder)


def ours(translator, sources):
    return [trace.text for trace in translator.translate_all(sources, as_typed=True)]


def theirs(engine, model, sources):
    tokens = [list(model.source.encode(source).tokens) for source in sources]
    results = engine.translate_batch(tokens, beam_size=5, max_batch_size=64, disable_unk=True)
    return [join_tokens(result.hypotheses[0]) for result in results]


def report(label, decode, examples):
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        outputs = decode([example.source for example in examples])
        seconds.append(time.perf_counter() - started)
    bleu = corpus_scores(outputs, [example.references for example in examples]).bleu
    print(f"| {label} | {min(seconds):.1f} | {bleu:.1f} |", flush=True)


def main():
    translator = seqlens.load("en-fr-transformer")
    examples = load_splits("tatoeba-en-fr").examples("test")
    report("seqlens", partial(ours, translator), examples)
    report("seqlens, `--int8`", partial(ours, replace(translator, int8=True)), examples)
    with tempfile.TemporaryDirectory() as folder:
        convert(translator.model, folder)
        for kind in ("float32", "int8"):
            threads = torch.get_num_threads()
            engine = ctranslate2.Translator(folder, compute_type=kind, intra_threads=threads)
            label = f"CTranslate2 {ctranslate2.__version__}, {kind}"
            report(label, partial(theirs, engine, translator.model), examples)


main()
