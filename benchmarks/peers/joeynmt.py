"""JoeyNMT 2.3.0, at the same size and without input feeding, its fastest setting."""

import re
from datetime import datetime
from statistics import harmonic_mean

from benchmarks.peers.common import Result

_LAYER = {"type": "recurrent", "rnn_type": "lstm", "num_layers": 1, "dropout": 0.25}
_EMBEDDINGS = {"embeddings": {"embedding_dim": 256}}
CONFIG = {
    "name": "joeynmt",
    "model_dir": "joeynmt_model",
    "use_cuda": False,
    "data": {
        "train": "train",
        "dev": "validation",
        "test": "test",
        "src": {"lang": "de", "level": "word"},
        "trg": {"lang": "en", "level": "word"},
    },
    "model": {
        "encoder": _LAYER | _EMBEDDINGS | {"hidden_size": 128, "bidirectional": True},
        "decoder": _LAYER
        | _EMBEDDINGS
        | {"hidden_size": 256, "attention": "luong", "input_feeding": False, "init_hidden": "last"},
    },
    "testing": {"beam_size": 5, "beam_alpha": 1.0, "batch_size": 80, "max_output_length": 60},
    "training": {
        "overwrite": True,
        "batch_size": 64,
        "normalization": "tokens",
        "label_smoothing": 0.1,
        "learning_rate": 0.003,
        "adam_betas": [0.9, 0.98],
        "clip_grad_norm": 1.0,
        "scheduling": "exponential",
        "decrease_factor": 0.9,
        "epochs": 100,
        "early_stopping_metric": "loss",
    },
}


def measure(python, data, steps):
    schedule = {"updates": steps, "logging_freq": steps // 10, "validation_freq": steps}
    training = {"training": CONFIG["training"] | schedule}
    config = data.write_config("joeynmt.yaml", CONFIG | training)
    log, wall = data.run(python, "-m", "joeynmt", "train", config, "--skip-test")
    speed = harmonic_mean([int(n) for n in re.findall(r"Tokens per Sec: +(\d+)", log)[1:]])
    times = re.findall(r"^(\S+ \S+) .*(?:EPOCH 1$|Tokens per Sec)", log, re.MULTILINE)
    first, last = (datetime.fromisoformat(times[i]) for i in (0, -1))
    log, _ = data.run(python, "-m", "joeynmt", "test", config, "-o", "joeynmt.out")
    decoding = float(re.findall(r"Generation took ([\d.]+)", log)[-1])
    bleu = data.bleu_of_pieces("joeynmt.out.test")
    seconds = (last - first).total_seconds()
    return Result(f"JoeyNMT, {steps:,} steps", speed, seconds, wall, bleu, decoding)
