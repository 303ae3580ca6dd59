"""Growing a vocabulary, so that common words become single pieces and every old piece stays."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate, groupby

from seqlens.text.byte_pieces import BYTES
from seqlens.text.subwords import WORD_START, Vocabulary

_SIGHTINGS = 5  # a rarer character is left to bytes, which need examples to learn from too
_LONGEST = 16  # characters in a piece, as in SentencePiece


def grow(old: Vocabulary, words: Mapping[str, float], size: int) -> Vocabulary:
    """`old` with byte fallback, and up to `size` pieces. `words` counts the new text's words.

    A new piece is the beginning of a word, or all of it. The insides of words keep their old
    pieces, through which the model has learnt to copy names.
    """
    letters: Counter[str] = Counter()
    for word, count in words.items():
        letters.update(dict.fromkeys(word, count))
    common = (c for c, count in letters.most_common() if count >= _SIGHTINGS and c < "\U00010000")
    new_letters = [letter for letter in common if not old.has_pieces_for(letter)]
    spelt = _extended(old, new_letters[: max(0, size - old.size)])
    savings: Counter[str] = Counter()  # the tokens that each piece would save
    for word, count in words.items():
        savings.update(dict.fromkeys(_beginnings(spelt, word), count))
    for piece in spelt.pieces:
        del savings[piece]
    # On a tie the shorter comes first, since the longer is merged from it.
    best = sorted(savings, key=lambda piece: (-savings[piece], len(piece), piece))
    return _extended(spelt, best[: max(0, size - spelt.size)])


def _beginnings(vocabulary: Vocabulary, word: str) -> Iterator[str]:
    """The first two pieces joined, the first three, and so on, in each run of letters."""
    pieces = (vocabulary.pieces[i] for i in vocabulary.encode_ids([word])[0])
    for is_letters, run in groupby(pieces, lambda p: p == WORD_START or p.lstrip("▁").isalpha()):
        if is_letters:
            yield from (joined for joined in accumulate(run) if len(joined) <= _LONGEST)


def _extended(vocabulary: Vocabulary, pieces: list[str]) -> Vocabulary:
    """The vocabulary with the bytes added, and with `pieces` as its last merges."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto

    model = ModelProto.FromString(vocabulary.proto)
    if not vocabulary.byte_ids:
        model.trainer_spec.byte_fallback = True
        for byte in BYTES:
            model.pieces.add(piece=byte, type=ModelProto.SentencePiece.BYTE)
    for piece in pieces:
        model.pieces.add(piece=piece, score=-len(model.pieces))
    model.trainer_spec.vocab_size = len(model.pieces)
    return Vocabulary(model.SerializeToString())
