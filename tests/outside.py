"""Tiny random models of the transformers library, each with a tokenizer of its own kind."""

import io
import json
from random import Random

import sentencepiece
import torch
import transformers as hf
from tokenizers import ByteLevelBPETokenizer

FAMILIES = ("t5", "marian", "bart", "m2m100", "nllb")
_WORDS = "the cat sees a red dog le chat voit un chien rouge translate English to French German"
_TEXT = [" ".join(Random(n).sample(_WORDS.split(), 5)) + ".:"[n % 2] for n in range(200)]
_BART_SHAPE = {
    **{"d_model": 16, "encoder_layers": 2, "decoder_layers": 3, "max_position_embeddings": 200},
    **{"encoder_attention_heads": 2, "decoder_attention_heads": 2, "init_std": 0.4},
    **{"encoder_ffn_dim": 24, "decoder_ffn_dim": 24, "forced_eos_token_id": None},
}


def _pieces(path, **ids):
    proto = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(_TEXT),
        model_writer=proto,
        vocab_size=60,
        hard_vocab_limit=False,
        minloglevel=2,
        **ids,
    )
    path.write_bytes(proto.getvalue())
    model = sentencepiece.SentencePieceProcessor(model_proto=proto.getvalue())
    return [(model.id_to_piece(i), model.get_score(i)) for i in range(len(model))]


def _vocabulary(folder, pieces):
    path = folder / "vocab.json"
    path.write_text(json.dumps({piece: i for i, piece in enumerate(pieces)}))
    return str(path)


def _t5(folder):
    pieces = _pieces(folder / "unused", pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
    tokenizer = hf.T5Tokenizer(vocab=pieces, extra_ids=0)
    tasks = {
        f"translation_en_to_{code}": {"prefix": f"translate English to {name}: "}
        for code, name in (("fr", "French"), ("de", "German"))
    }
    shape = {"d_model": 16, "d_kv": 6, "d_ff": 24, "num_layers": 2, "num_heads": 2}
    config = hf.T5Config(
        vocab_size=len(tokenizer) + 2, decoder_start_token_id=0, initializer_factor=3.0, **shape
    )
    config.task_specific_params = tasks
    return tokenizer, config, {}


def _marian(folder):
    path = folder / "unused"
    pieces = [piece for piece, _ in _pieces(path, eos_id=0, unk_id=1, bos_id=-1)]
    vocabulary, pad = _vocabulary(folder, [*pieces, "<pad>"]), len(pieces)
    tokenizer = hf.MarianTokenizer(
        str(path), str(path), vocabulary, source_lang="en", target_lang="fr"
    )
    ids = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0}
    config = hf.MarianConfig(vocab_size=pad + 1, scale_embedding=True, **ids, **_BART_SHAPE)
    return tokenizer, config, {"bad_words_ids": [[pad]]}


def _bart(folder):
    learner = ByteLevelBPETokenizer()
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    learner.train_from_iterator(_TEXT, 330, show_progress=False, special_tokens=specials)
    learnt = json.loads(learner.to_str())["model"]
    merges = [tuple(merge) for merge in learnt["merges"]]
    tokenizer = hf.BartTokenizer(vocab=learnt["vocab"], merges=merges)
    config = hf.BartConfig(vocab_size=len(tokenizer), **_BART_SHAPE)
    return tokenizer, config, {"forced_bos_token_id": 0}


def _m2m100(folder):
    path = folder / "unused"
    pieces = [piece for piece, _ in _pieces(path, bos_id=0, pad_id=1, eos_id=2, unk_id=3)]
    tokenizer = hf.M2M100Tokenizer(_vocabulary(folder, pieces), str(path))
    return tokenizer, _m2m_config(len(pieces) + 108), {}


def _nllb(folder):
    path = folder / "sentencepiece.bpe.model"
    _pieces(path, model_type="bpe")
    codes = ["eng_Latn", "fra_Latn", "deu_Latn"]
    tokenizer = hf.NllbTokenizer.from_pretrained(folder, extra_special_tokens=codes)
    return tokenizer, _m2m_config(len(tokenizer)), {}


def _m2m_config(size):
    shape = {name: value for name, value in _BART_SHAPE.items() if name != "forced_eos_token_id"}
    return hf.M2M100Config(vocab_size=size, **shape)


def save_tiny(family, folder):
    """Gives its name for `seqlens.load`."""
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer, config, settings = globals()[f"_{family}"](folder)
    torch.manual_seed(0)
    network = hf.AutoModelForSeq2SeqLM.from_config(config)
    network.generation_config.update(**settings)
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return f"hf:{folder}"
