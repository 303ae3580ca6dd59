"""Telling an outside model what to do: a task prefix, or language codes."""

import re
from typing import Any, NamedTuple

from seqlens.errors import SeqlensError
from seqlens.model.pretrained.names import PretrainedName

_NLLB_CODES = {"en": "eng_Latn", "fr": "fra_Latn", "ko": "kor_Hang", "de": "deu_Latn"}
_SHORT_CODES = {long: short for short, long in _NLLB_CODES.items()}


class Task(NamedTuple):
    """What goes before every sentence and every translation."""

    languages: tuple[str, str]
    prefix: str = ""
    source_ids: tuple[int, ...] = ()  # before the prefix
    target_ids: tuple[int, ...] = ()  # after the decoder's start


def choose_task(name: PretrainedName, network: Any, tokenizer: Any) -> Task:
    """English to French, for a model that can be asked for several languages."""
    kind, wanted = network.config.model_type, (name.source or "en", name.target or "fr")
    if kind in ("t5", "mt5"):
        return _by_prefix(name, wanted, getattr(network.config, "task_specific_params", None) or {})
    if kind == "m2m_100":
        source, target = (_language_id(name, code, tokenizer) for code in wanted)
        short = [_SHORT_CODES.get(code, code) for code in wanted]
        return Task((short[0], short[1]), name.prefix or "", (source,), (target,))
    own = [getattr(tokenizer, f"{side}_lang", None) or "" for side in ("source", "target")]
    for given, fixed in zip((name.source, name.target), own, strict=True):
        if given and len(fixed) == 2 and given != fixed:
            raise SeqlensError(f"{name.place} translates only {' to '.join(own)}.")
    first = network.generation_config.forced_bos_token_id
    return Task(
        (name.source or own[0], name.target or own[1]),
        name.prefix or "",
        (tokenizer.bos_token_id,) if kind == "bart" else (),
        () if first is None else (first,),
    )


def _by_prefix(name: PretrainedName, wanted: tuple[str, str], tasks: dict[str, Any]) -> Task:
    prefixes = {
        (found[1], found[2]): settings["prefix"].strip()
        for task, settings in tasks.items()
        if (found := re.fullmatch(r"translation_(\w+)_to_(\w+)", task)) and "prefix" in settings
    }
    if name.prefix is not None or not prefixes:
        known = (pair for pair, prefix in prefixes.items() if prefix == name.prefix)
        return Task(next(known, (name.source or "", name.target or "")), name.prefix or "")
    if wanted not in prefixes:
        pairs = ", ".join(" to ".join(pair) for pair in prefixes)
        raise SeqlensError(f"{name.place} knows {pairs}. For another task, give its prefix.")
    return Task(wanted, prefixes[wanted])


def _language_id(name: PretrainedName, code: str, tokenizer: Any) -> int:
    for token in (f"__{code}__", _NLLB_CODES.get(code, code)):
        found: int | None = tokenizer.convert_tokens_to_ids(token) if "_" in token else None
        if found is not None and found != tokenizer.unk_token_id:
            return found
    raise SeqlensError(
        f"{name.place} has no language {code}. M2M100's are like fr, and NLLB's like fra_Latn."
    )
