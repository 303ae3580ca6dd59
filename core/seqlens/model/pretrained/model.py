"""An outside model, loaded from a folder of the transformers library."""

import hashlib
import threading
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import torch
import transformers

from seqlens.architecture import describe_transformer
from seqlens.errors import DamagedError
from seqlens.model.checkpoint import CONFIG
from seqlens.model.config import TrainingData
from seqlens.model.pretrained import checks
from seqlens.model.pretrained.library import quiet
from seqlens.model.pretrained.names import PretrainedName
from seqlens.model.pretrained.network import PretrainedNetwork
from seqlens.model.pretrained.recording import install_hooks
from seqlens.model.pretrained.tasks import Task, choose_task
from seqlens.model.pretrained.tokenizer import PretrainedTokenizer
from seqlens.model.rules import Rules
from seqlens.networks import quantisation
from seqlens.storage import read_json
from seqlens.text.subwords import START, Encoding

_LENGTH_RATIO = 1.5  # a generous guess, for the step limit: the training text is not known
_LOCAL_ONLY: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}

_loading = threading.Lock()


@dataclass(frozen=True, eq=False)
class _LoadedFolder:
    """What a folder holds. All the tasks of one model share it."""

    network: Any
    tokenizer: Any
    settings_checksum: str  # of the files beside the weights

    @cached_property
    def checksum(self) -> str:
        digest = hashlib.sha256(repr(sorted(self.tokenizer.get_vocab().items())).encode())
        for _, tensor in sorted([*self.network.named_parameters(), *self.network.named_buffers()]):
            digest.update(tensor.contiguous().numpy().data)
        return digest.hexdigest()


_loaded: WeakValueDictionary[tuple[Path, int], _LoadedFolder] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class PretrainedModel:
    """A transformers model, set to one task."""

    network: PretrainedNetwork
    source: PretrainedTokenizer
    target: PretrainedTokenizer
    data: TrainingData
    task_prefix: str
    files: _LoadedFolder
    rules: Rules

    tidying = None

    @property
    def twin(self) -> PretrainedNetwork:
        """The network that gives gradients. The library's network is in torch already."""
        return self.network

    @cached_property
    def parameter_count(self) -> int:
        return sum(parameter.numel() for parameter in self.files.network.parameters())

    @cached_property
    def fingerprint(self) -> str:
        task = self.network.source_lead.ids, self.network.target_lead.ids, self.target.banned_ids
        rules = f" {tuple(self.rules)}" * self.rules.apply
        return hashlib.sha256(f"{self.files.checksum} {task}{rules}".encode()).hexdigest()

    @property
    def settings_checksum(self) -> str:
        """A hash of the configuration and the tokenizer, which change what the weights write."""
        return self.files.settings_checksum

    def describe(self) -> str:
        config = self.files.network.config
        decoder = getattr(config, "num_decoder_layers", None) or config.decoder_layers
        sizes = config.num_hidden_layers, decoder, config.num_attention_heads, config.hidden_size
        return f"{checks.FAMILIES[config.model_type]} {describe_transformer(*sizes)}"


def load_pretrained(name: PretrainedName, folder: Path) -> PretrainedModel:
    files = _load_once(name.place, folder)
    network, tokenizer = files.network, files.tokenizer
    task, settings = choose_task(name, network, tokenizer), network.generation_config
    start = settings.decoder_start_token_id
    fed = (network.config.decoder_start_token_id if start is None else start, *task.target_ids)
    single = (words[0] for words in settings.bad_words_ids or () if len(words) == 1)
    banned = [
        i for i in (*single, *(settings.suppress_tokens or ())) if i != tokenizer.eos_token_id
    ]
    sizes = network.get_encoder().embed_tokens.num_embeddings, network.lm_head.out_features
    source = PretrainedTokenizer(tokenizer, sizes[0], fed[-1], (), is_target=False)
    target = PretrainedTokenizer(tokenizer, sizes[1], fed[-1], banned, is_target=True)
    target_lead = Encoding(fed, (START, *(target.pieces[i] for i in task.target_ids)))
    steps = PretrainedNetwork(network, _source_lead(task, source), target_lead, source.pad_id)
    data = TrainingData(languages=task.languages, length_ratio=_LENGTH_RATIO)
    return PretrainedModel(steps, source, target, data, task.prefix, files, _rules(settings, fed))


def _rules(settings: Any, fed: tuple[int, ...]) -> Rules:
    """The model's rules. `min_length` counts all of `fed`; `min_new_tokens`, all but the start."""
    lengths = settings.min_length or 0, 1 + (settings.min_new_tokens or 0)
    return Rules(max(0, max(lengths) - len(fed)), settings.no_repeat_ngram_size or 0, fed)


def _source_lead(task: Task, source: PretrainedTokenizer) -> Encoding:
    ids, tokens = source.encode(task.prefix)
    marks = (source.pieces[i] for i in task.source_ids)
    return Encoding((*task.source_ids, *ids[:-1]), (*marks, *tokens[:-1]))


def _load_once(name: str, folder: Path) -> _LoadedFolder:
    config = read_json(folder / CONFIG)
    checks.check_kind(name, config)
    checks.check_folder(name, folder)
    weights = [file.stat() for file in folder.glob("model*.safetensors")]
    stats = (*weights, *(file.stat() for file in _settings_files(folder)))
    key = folder.resolve(), sum(stat.st_mtime_ns for stat in stats)
    with _loading, quiet():
        if (files := _loaded.get(key)) is None:
            checks.check_memory(name, config, sum(stat.st_size for stat in weights))
            files = _loaded[key] = _load(name, folder)
    return files


def _load(name: str, folder: Path) -> _LoadedFolder:
    transformers.logging.disable_progress_bar()
    try:
        # Building a network may draw random numbers, which must not disturb a seeded caller.
        with torch.random.fork_rng(devices=[]):
            network, report = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                folder,
                attn_implementation="eager",  # the others give no attention weights
                use_safetensors=True,
                dtype=torch.float32,
                output_loading_info=True,
                **_LOCAL_ONLY,
            )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **_LOCAL_ONLY)
    except Exception as error:  # the library has no error class of its own
        raise DamagedError(f"{name} cannot be loaded: {str(error).strip()[:300]}") from None
    if missing := sorted(report["missing_keys"]):  # the library would fill them at random
        raise DamagedError(f"{name} lacks some of its weights, such as {missing[0]}.")
    install_hooks(network)
    _allow_int8(network)
    settings = hashlib.sha256(b"".join(file.read_bytes() for file in _settings_files(folder)))
    return _LoadedFolder(network.eval().requires_grad_(False), tokenizer, settings.hexdigest())


def _settings_files(folder: Path) -> list[Path]:
    return sorted(f for f in folder.iterdir() if f.suffix in (".json", ".model", ".spm", ".txt"))


def _allow_int8(network: Any) -> None:
    """Let the decoder's products be made in 8 bits, for a search that asks for that."""
    for module in (*network.get_decoder().modules(), network.lm_head):
        if type(module) is torch.nn.Linear:
            module.__class__ = quantisation.Linear
