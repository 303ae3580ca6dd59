"""The marks that other tools' tokenizers leave on tokens and in decoded text."""

import codecs
import re
from collections.abc import Sequence

from seqlens.text.byte_pieces import PART, as_characters
from seqlens.text.subwords import END, WORD_START

_ENDS = r"</s>|<pad>|<eos>|<end>|<blank>|\[SEP\]|\[PAD\]|\[EOS\]|<end_of_turn>|<\|\w{1,30}\|>"
_STARTS = r"<s>|<bos>|<sos>|<start>|<go>|\[CLS\]|\[BOS\]|\[SOS\]|<extra_id_\d+>"
# NLLB's fra_Latn, mBART's fr_XX, M2M's __fr__, Marian's >>fra<< and MADLAD's <2fr>.
_LANGUAGE = (
    r"(?-i:[a-z]{3}_[A-Z][a-z]{3}|[a-z]{2}_[A-Z]{2}|__[a-z]{2,3}(?:_[A-Z][a-z]{3})?__"
    r"|>>[a-z]{2,3}(?:_\w{2,4})?<<|<2[a-z]{2,3}>)"
)
_SPECIAL = re.compile(f"{_ENDS}|{_STARTS}|{_LANGUAGE}", re.IGNORECASE)
_OPENING = re.compile(rf"(?:\s*(?:{_SPECIAL.pattern}))*", re.IGNORECASE)
_CLOSING = re.compile(_ENDS, re.IGNORECASE)

# GPT-2's alphabet: a printable byte stands for itself, and the others count up from U+0100.
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_BYTE_OF = {chr(byte): byte for byte in _PRINTABLE} | {
    chr(0x100 + n): byte for n, byte in enumerate(sorted({*range(0x100)} - {*_PRINTABLE}))
}


def without_special_tokens(text: str) -> str:
    """What stands between the opening tokens and the first end. `<unk>` is a word, so it stays."""
    return _CLOSING.split(_OPENING.sub("", text, count=1), maxsplit=1)[0]


def as_pieces(tokens: Sequence[str]) -> list[str] | None:
    """Subwords as seqlens writes them, with ▁ where a word begins. None if they are whole words."""
    if any(token.startswith(WORD_START) for token in tokens):
        pieces = list(as_characters(tokens))
    elif any(token.endswith("@@") for token in tokens):
        starts = [True, *(not token.endswith("@@") for token in tokens)]
        pieces = _marked([token.removesuffix("@@") for token in tokens], starts)
    elif any(token.endswith("</w>") for token in tokens):
        starts = [True, *(t.endswith("</w>") or bool(_SPECIAL.fullmatch(t)) for t in tokens)]
        pieces = _marked([token.removesuffix("</w>") for token in tokens], starts)
    elif any(re.match(r"##\w", token) for token in tokens):
        starts = [not token.startswith("##") for token in tokens]
        pieces = _marked([token.removeprefix("##") for token in tokens], starts)
    elif not (pieces := _from_byte_level(tokens)):
        return None
    # A special token is a word of its own, and so is what follows one or begins the sentence.
    alone = [bool(_SPECIAL.fullmatch(token)) for token in tokens]
    bare = [piece.removeprefix(WORD_START) for piece in pieces]
    starts = [
        piece.startswith(WORD_START) or is_alone or is_after
        for piece, is_alone, is_after in zip(pieces, alone, [True, *alone], strict=False)
    ]
    return _marked(bare, starts)


def _marked(texts: Sequence[str], starts: Sequence[bool]) -> list[str]:
    return [
        WORD_START + text if start and text not in (END, PART) else text or PART
        for text, start in zip(texts, starts, strict=False)
    ]


def _from_byte_level(tokens: Sequence[str]) -> list[str]:
    """The pieces of GPT-2's or BART's tokens, such as "ĠÃ©tÃ©" for " été". Empty for others."""
    # Ġ is also a letter of Maltese, but one that begins few words.
    has_marks = 4 * sum(token.startswith("Ġ") for token in tokens) >= len(tokens)
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        texts = [decoder.decode(bytes(_BYTE_OF[letter] for letter in token)) for token in tokens]
    except (KeyError, UnicodeDecodeError):
        return [token.replace("Ġ", WORD_START) for token in tokens] if has_marks else []
    is_split = any(token.startswith("Ġ") for token in tokens[1:])
    if not (has_marks or is_split) and "".join(texts).isascii():
        return []
    return [re.sub(r"\s", WORD_START, text) or PART for text in texts]
