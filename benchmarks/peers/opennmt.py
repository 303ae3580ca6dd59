"""OpenNMT-py 3.5.1, with its own initialisation and untied output: it does far worse without."""

import re
from statistics import harmonic_mean

from benchmarks.peers.common import Result

CONFIG = {
    "data": {"corpus_1": {"path_src": "train.de", "path_tgt": "train.en"}},
    "save_data": "opennmt",
    "src_vocab": "opennmt.de",
    "tgt_vocab": "opennmt.en",
    "overwrite": True,
    "save_model": "opennmt",
    "seed": 1,
    "encoder_type": "brnn",
    "rnn_type": "LSTM",
    "enc_layers": 1,
    "dec_layers": 1,
    "hidden_size": 256,
    "word_vec_size": 256,
    "global_attention": "general",
    "input_feed": 0,
    "dropout": [0.25],
    "label_smoothing": 0.1,
    "optim": "adam",
    "adam_beta2": 0.98,
    "learning_rate": 0.003,
    "learning_rate_decay": 0.5,
    "max_grad_norm": 1,
    "batch_type": "tokens",
    "batch_size": 1500,
    "normalization": "tokens",
    "bucket_size": 29000,
    "num_workers": 0,
}


# The shape of en-fr-transformer.
TRANSFORMER = {
    "encoder_type": "transformer",
    "decoder_type": "transformer",
    "position_encoding": True,
    "enc_layers": 2,
    "dec_layers": 2,
    "hidden_size": 192,
    "word_vec_size": 192,
    "heads": 4,
    "transformer_ff": 512,
    "add_qkvbias": True,
    "add_ffnbias": True,
    "share_decoder_embeddings": True,
    "dropout": [0.05],
    "attention_dropout": [0.0],
    "learning_rate": 0.001,
    "param_init": 0,
    "param_init_glorot": True,
    "batch_size": 3000,
}


def measure(python, data, steps, changes=None, score=True):
    schedule = {
        "train_steps": steps,
        "save_checkpoint_steps": steps,
        "start_decay_steps": steps * 11 // 15,
        "decay_steps": steps // 10,
        "report_every": steps // 10,
    }
    config = data.write_config("opennmt.yaml", CONFIG | schedule | (changes or {}))
    data.run(python, "-m", "onmt.bin.build_vocab", "-config", config, "-n_sample", -1)
    log, wall = data.run(python, "-m", "onmt.bin.train", "-config", config)
    reports = re.findall(r"/ *(\d+) tok/s; +(\d+) sec", log)
    speed = harmonic_mean([int(speed) for speed, _ in reports[1:]])  # the first loads the data
    result = Result(f"OpenNMT-py, {steps:,} steps", speed, int(reports[-1][1]), wall)
    if not score:
        return result
    log, _ = data.run(
        *(python, "-m", "onmt.bin.translate", "-model", f"opennmt_step_{steps}.pt"),
        *("-src", "test.de", "-output", "opennmt.out", "-beam_size", 5, "-length_penalty", "avg"),
        *("-batch_size", 80, "-batch_type", "sents", "-report_time"),
    )
    decoding = float(re.search(r"Total translation time \(s\): ([\d.]+)", log)[1])
    return result._replace(bleu=data.bleu_of_pieces("opennmt.out"), decoding_seconds=decoding)
