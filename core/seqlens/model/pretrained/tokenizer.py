"""One side of a transformers tokenizer, as a `Tokenizer`."""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from seqlens.model.protocols import Ids
from seqlens.text.subwords import END, UNWRITTEN, WORD_START, Encoding, join_tokens

_LOCK = threading.Lock()  # the library's tokenizers switch their own state to encode a target
_BYTE_LEVEL_SPACE = "Ġ"


class PretrainedTokenizer:
    """A tokenizer whose sentences hold no task prefix or language code: the network adds those."""

    def __init__(
        self, tokenizer: Any, size: int, start_id: int, banned_ids: Ids, *, is_target: bool
    ) -> None:
        self._tokenizer, self._size, self._is_target = tokenizer, size, is_target
        self.start_id, self.banned_ids = start_id, tuple(dict.fromkeys(banned_ids))
        self.end_id: int = tokenizer.eos_token_id
        self.pad_id: int = tokenizer.pad_token_id
        self.unknown_id: int = tokenizer.unk_token_id
        self._special = set(tokenizer.all_special_ids)

    @cached_property
    def pieces(self) -> Sequence[str]:
        with _LOCK:
            # Marian's two sides can have vocabularies of their own.
            own = getattr(self._tokenizer, "target_encoder", None) if self._is_target else None
            tokens = {i: token for token, i in (own or self._tokenizer.get_vocab()).items()}
            tokens |= getattr(self._tokenizer, "id_to_lang_token", {})  # M2M100 keeps them apart
            if _BYTE_LEVEL_SPACE in tokens.values() and WORD_START not in tokens.values():
                spell = self._tokenizer.convert_tokens_to_string
                tokens = {i: _with_word_marks(spell([token])) for i, token in tokens.items()}
        tokens[self.end_id] = END
        return [tokens.get(i) or f"<unused {i}>" for i in range(self._size)]

    def encode(self, sentence: str) -> Encoding:
        # Only Marian cuts its two sides differently. Others would want a language set.
        side = (
            "text_target" if self._is_target and hasattr(self._tokenizer, "spm_target") else "text"
        )
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        has_offsets = self._tokenizer.is_fast
        with _LOCK:
            found = self._tokenizer(
                **{side: sentence}, **options, return_offsets_mapping=has_offsets
            )
        # A typed "</s>" is text, and must not end the sentence.
        ids = [self.unknown_id if i in self._special else i for i in found["input_ids"]]
        tokens = [self.pieces[i] for i in ids]
        for place, (start, stop) in enumerate(found["offset_mapping"] if has_offsets else ()):
            if ids[place] == self.unknown_id:
                tokens[place] = sentence[start:stop].strip() or tokens[place]
        return Encoding((*ids, self.end_id), (*tokens, END))

    def decode(self, ids: Ids) -> str:
        if self.unknown_id in ids:  # the library would skip it, and turn "Noël" into "Nol"
            kept = (i for i in ids if i == self.unknown_id or i not in self._special)
            return join_tokens(
                [UNWRITTEN if i == self.unknown_id else self.pieces[i] for i in kept]
            )
        with _LOCK:
            text = self._tokenizer.decode(
                list(ids), skip_special_tokens=True, clean_up_tokenization_spaces=False
            )
        return " ".join(text.split())


def _with_word_marks(text: str) -> str:
    return "".join(WORD_START if character.isspace() else character for character in text)
