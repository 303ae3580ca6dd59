"""Preparing a user's model for the site, without what it remembers of its training text."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sentencepiece.sentencepiece_model_pb2 import ModelProto, TrainerSpec

from seqlens.errors import SeqlensError
from seqlens.model.config import is_outside
from seqlens.model.folders import save_model
from seqlens.model.loaders import load_model
from seqlens.model.registry import find_model, list_models
from seqlens.model.trained import TrainedModel
from seqlens.model.wrapped.python_files import is_python
from seqlens.text.subwords import WORD_START, Vocabulary
from seqlens.text.tidying import Tidier, Tidying
from seqlens.text.truecasing import CaseTable

_NEEDS_TORCH = "{} needs torch. The site runs only models that seqlens trained."
_KEPT_SETTINGS = ("model_type", "byte_fallback", "pad_id", "unk_id", "bos_id", "eos_id")


def site_models(asked: Sequence[str], staging: Path) -> dict[str, Path]:
    """The folders of the shipped models, and of bare copies of those that are asked for, by name.

    A model that is given by its path is named after its folder, so the path stays private.
    """
    listings = list_models()
    folders = {m.name: m.folder for m in listings if m.kind in ("shipped", "study")}
    for given in [name for name in dict.fromkeys(asked) if name not in folders]:
        if is_outside(given) or is_python(given):
            raise SeqlensError(_NEEDS_TORCH.format(given))
        is_listed = given in (listing.name for listing in listings)
        name = given if is_listed else find_model(given).resolve().name
        if name in folders or name == "study":
            raise SeqlensError(f"The site has a model named {name} already. Rename {given}.")
        folders[name] = staging / name
        _save_bare(given, folders[name])
    return folders


def _save_bare(name: str, folder: Path) -> None:
    """Write the model with only the weights, pieces and habits that translating needs."""
    model = load_model(find_model(name))
    if not isinstance(model, TrainedModel):
        raise SeqlensError(_NEEDS_TORCH.format(name))
    tidying = model.tidying and Tidying(
        source=_habits(model.tidying.source, model.source),
        target=_habits(model.tidying.target, model.target),
    )
    bare = replace(
        model,
        source=_pieces_alone(model.source, name),
        target=_pieces_alone(model.target, name),
        data=model.data.replace(corpus="", parent="", examples=()),
        tidying=tidying,
        counts=None,
    )
    with np.errstate(over="ignore"):
        fits_half = all(np.array_equal(w, w.astype(np.float16)) for w in model.weights.values())
    save_model(bare, folder, half=fits_half)


def _habits(tidier: Tidier, vocabulary: Vocabulary) -> Tidier:
    """The tidier without its phrases, and with only those words that are pieces anyway."""
    pieces = {piece.removeprefix(WORD_START) for piece in vocabulary.pieces}
    lowered = {piece.lower() for piece in pieces}
    words = {
        field: " ".join(filter(pieces.__contains__, getattr(tidier.cases, field).split()))
        for field in ("common", "rare", "variants")
    }
    cues = {cue: asks for cue, asks in tidier.question_cues.items() if cue.lstrip("…-") in lowered}
    return tidier.replace(cases=CaseTable(**words), question_cues=cues)


def _pieces_alone(vocabulary: Vocabulary, name: str) -> Vocabulary:
    """The vocabulary without its trainer's other settings, which can name private files."""
    whole = ModelProto.FromString(vocabulary.proto)
    if not _has_twin(whole):
        raise SeqlensError(f"{name} has a vocabulary of another kind than seqlens trains.")
    settings = TrainerSpec(**{key: getattr(whole.trainer_spec, key) for key in _KEPT_SETTINGS})
    bare = ModelProto(pieces=whole.pieces, trainer_spec=settings)
    bare.normalizer_spec.name = "identity"
    return Vocabulary(bare.SerializeToString())


def _has_twin(model: ModelProto) -> bool:
    """Whether stand_ins/sentencepiece.py encodes as the library would."""
    trainer, spaces, kinds = model.trainer_spec, model.normalizer_spec, ModelProto.SentencePiece
    return bool(
        trainer.model_type == TrainerSpec.BPE
        and not (trainer.treat_whitespace_as_suffix or spaces.precompiled_charsmap)
        and (spaces.add_dummy_prefix and spaces.remove_extra_whitespaces)
        and not any(piece.type in (kinds.USER_DEFINED, kinds.UNUSED) for piece in model.pieces)
    )
