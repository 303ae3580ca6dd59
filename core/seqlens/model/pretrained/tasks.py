"""Telling an outside model what to do: a task prefix, or language codes."""

import re
from typing import Any, NamedTuple

import langcodes

from seqlens.errors import SeqlensError
from seqlens.model.pretrained.names import PretrainedName

_MARIAN_CODE = re.compile(r">>(\w+)<<")
_M2M_CODE = re.compile(r"__([a-z]{2,3})__|([a-z]{3}_[A-Z][a-z]{3})")  # M2M100's, or NLLB's
_LISTED = 12  # languages in a message


class Task(NamedTuple):
    """What goes before every sentence and every translation."""

    languages: tuple[str, str]
    prefix: str = ""
    source_ids: tuple[int, ...] = ()  # before the prefix
    target_ids: tuple[int, ...] = ()  # after the decoder's start


def choose_task(name: PretrainedName, network: Any, tokenizer: Any) -> Task:
    """The task that a name asks for. A model of several languages defaults to English to French."""
    kind, wanted = network.config.model_type, (name.source or "en", name.target or "fr")
    short = short_code(wanted[0]), short_code(wanted[1])
    if kind in ("t5", "mt5"):
        return _by_prefix(name, short, getattr(network.config, "task_specific_params", None) or {})
    if kind == "m2m_100":
        tokens = [_token_for(name, code, _codes(_M2M_CODE, tokenizer)) for code in wanted]
        source, target = tokenizer.convert_tokens_to_ids(tokens)
        return Task(short, name.prefix or "", (source,), (target,))
    first = network.generation_config.forced_bos_token_id
    return _by_own_languages(name, tokenizer)._replace(
        source_ids=(tokenizer.bos_token_id,) if kind == "bart" else (),
        target_ids=() if first is None else (first,),
    )


def short_code(code: str) -> str:
    """The two-letter code of "kor" or "fra_Latn". What names no one language stays as it is."""
    if not langcodes.tag_is_valid(code):
        return code
    return langcodes.Language.get(code).prefer_macrolanguage().language or code


def _by_own_languages(name: PretrainedName, tokenizer: Any) -> Task:
    """The task of a Marian model, which names its languages. A prefix picks among its targets."""
    own = [short_code(getattr(tokenizer, f"{s}_lang", None) or "") for s in ("source", "target")]
    asked = [short_code(code or "") for code in (name.source, name.target)]
    codes, prefix = _codes(_MARIAN_CODE, tokenizer), name.prefix or ""
    is_fixed = len(own[0]) == 2, bool(own[1]) and not codes
    if any(a and fixed and a != o for a, o, fixed in zip(asked, own, is_fixed, strict=True)):
        raise SeqlensError(f"{name.place} translates only {' to '.join(own)}.")
    if codes and not _MARIAN_CODE.match(prefix) and (name.target or len(own[1]) != 2):
        prefix = f"{_token_for(name, name.target or 'fr', codes)} {prefix}".strip()
    told = _MARIAN_CODE.match(prefix) if codes else None
    return Task((asked[0] or own[0], short_code(told[1]) if told else asked[1] or own[1]), prefix)


def _by_prefix(name: PretrainedName, wanted: tuple[str, str], tasks: dict[str, Any]) -> Task:
    prefixes = {
        (short_code(found[1]), short_code(found[2])): settings["prefix"].strip()
        for task, settings in tasks.items()
        if (found := re.fullmatch(r"translation_(\w+)_to_(\w+)", task)) and "prefix" in settings
    }
    if name.prefix is not None or not prefixes:
        known = (pair for pair, prefix in prefixes.items() if prefix == name.prefix)
        given = short_code(name.source or ""), short_code(name.target or "")
        return Task(next(known, given), name.prefix or "")
    if wanted not in prefixes:
        pairs = ", ".join(" to ".join(pair) for pair in prefixes)
        raise SeqlensError(f"{name.place} knows {pairs}. For another task, give its prefix.")
    return Task(wanted, prefixes[wanted])


def _codes(pattern: re.Pattern[str], tokenizer: Any) -> dict[str, str]:
    """The tokens that name a language, by its code."""
    tokens = (*tokenizer.get_vocab(), *getattr(tokenizer, "lang_token_to_id", ()))  # M2M100's
    matches = filter(None, map(pattern.fullmatch, tokens))
    return {found[found.lastindex or 0]: found[0] for found in matches}


def _token_for(name: PretrainedName, code: str, codes: dict[str, str]) -> str:
    """The token of this very code, or else of the only one that is the same language."""
    alike = [code] if code in codes else [c for c in codes if short_code(c) == short_code(code)]
    alike = [c for c in alike if "_" not in c] or alike  # plain French before Belgian
    if len(alike) == 1:
        return codes[alike[0]]
    choices = sorted(alike or codes)
    listed = ", ".join(choices[:_LISTED]) + ", …" * (len(choices) > _LISTED)
    problem = f"several kinds of {code}" if alike else f"no language {code}"
    raise SeqlensError(f"{name.place} has {problem}. Name one of these: {listed}")
