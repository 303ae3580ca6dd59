"""Subword vocabularies: SentencePiece BPE over cleaned text."""

import io
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import sentencepiece

from seqlens.text.byte_pieces import BYTES, PART, as_characters, is_text

PAD, UNK, BOS, EOS = 0, 1, 2, 3
SPECIAL_COUNT = 4
WORD_START = "▁"
END = "</s>"
START = "<s>"
UNWRITTEN = "\ufffd"  # marks the place of a character that a model failed to write
_LEARNING_SAMPLE = 400_000  # sentences; more do not change the merges, only the wait


class Encoding(NamedTuple):
    """A sentence in pieces, ending in `</s>`."""

    ids: tuple[int, ...]
    tokens: tuple[str, ...]  # an unknown piece keeps the characters that it stands for


class Pieces:
    """A list of pieces that begins with padding, <unk>, <s> and </s>."""

    pad_id, unknown_id, start_id, end_id = PAD, UNK, BOS, EOS
    banned_ids: tuple[int, ...] = (PAD, UNK, BOS)
    byte_ids: frozenset[int] = frozenset()

    def __init__(self, pieces: Sequence[str]) -> None:
        self.pieces = list(pieces)

    def __len__(self) -> int:
        return len(self.pieces)

    def encode(self, sentence: str) -> Encoding:
        """A piece for each word. `Vocabulary` also splits words."""
        tokens = [WORD_START + word for word in sentence.split()]
        ids = (self.pieces.index(token) if token in self.pieces else UNK for token in tokens)
        return Encoding((*ids, EOS), (*tokens, END))

    def decode(self, ids: Sequence[int]) -> str:
        pieces = (self.pieces[i] for i in ids)
        spelt = b"".join(BYTES.get(piece) or piece.encode() for piece in pieces if piece != END)
        return " ".join(spelt.decode(errors="replace").replace(WORD_START, " ").split())


class Vocabulary(Pieces):
    """A SentencePiece model: the tokenizer of every model that seqlens trains."""

    def __init__(self, proto: bytes, *, writes_bytes: bool = False) -> None:
        """Read a SentencePiece model. Its bytes are banned unless the network `writes_bytes`."""
        self.proto = proto
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=proto)
        size = self._processor.get_piece_size()
        super().__init__(self._processor.id_to_piece(list(range(size))))
        found = {i: BYTES[piece] for i, piece in enumerate(self.pieces) if piece in BYTES}
        self.byte_ids = frozenset(found)
        self.banned_ids += tuple(i for i in found if not (writes_bytes and self._needs(found[i])))

    @property
    def size(self) -> int:
        """The count of pieces, without the bytes."""
        return len(self) - len(self.byte_ids)

    @classmethod
    def learn(
        cls, sentences: Sequence[str], size: int, *, byte_fallback: bool = False
    ) -> "Vocabulary":
        """Learn about `size` pieces: fewer if the text runs out, more if its alphabet is larger."""
        alphabet = set().union(*sentences) - {" "}
        sample = list(sentences[:: len(sentences) // _LEARNING_SAMPLE + 1])
        # The learner skips text that spells a special token, and so would miss its characters.
        sample += sorted(alphabet - set(re.sub("<(pad|unk|/?s)>", "", " ".join(sample))))
        proto = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(sample),
            model_writer=proto,
            model_type="bpe",
            vocab_size=max(size, len(alphabet) + SPECIAL_COUNT + 1) + len(BYTES) * byte_fallback,
            byte_fallback=byte_fallback,
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            split_digits=True,
            max_sentence_length=1 << 20,
            pad_id=PAD,
            unk_id=UNK,
            bos_id=BOS,
            eos_id=EOS,
            num_threads=1,
            minloglevel=2,
        )
        return cls(proto.getvalue())

    def encode(self, sentence: str) -> Encoding:
        ids = self._processor.encode(sentence)
        tokens = self._processor.encode(sentence, out_type=str)
        return Encoding((*ids, EOS), (*as_characters(tokens), END))

    def encode_ids(self, sentences: Sequence[str]) -> list[list[int]]:
        """The ids of many sentences, each ending in `</s>`."""
        return [[*ids, EOS] for ids in self._processor.encode(list(sentences), num_threads=1)]

    def spells(self, text: str) -> bool:
        """Whether no character is unknown."""
        return UNK not in self._processor.encode(text)

    def has_pieces_for(self, text: str) -> bool:
        """Whether every character is known, and none is left to bytes."""
        ids = self._processor.encode(text)
        return UNK not in ids and self.byte_ids.isdisjoint(ids)

    def _needs(self, byte: bytes) -> bool:
        return is_text(byte) and not (byte.isascii() and self.has_pieces_for(byte.decode()))

    @cached_property
    def halves(self) -> dict[int, tuple[int, int]]:
        """For each merged piece, two earlier pieces that spell it."""
        ids = {piece: i for i, piece in enumerate(self.pieces) if i >= SPECIAL_COUNT}
        halves = {}
        for piece, i in ids.items():
            cuts = [(piece[:cut], piece[cut:]) for cut in range(1, len(piece))]
            known = [(ids[a], ids[b]) for a, b in cuts if a in ids and b in ids]
            if known:
                halves[i] = min(known, key=self._latest_merge)
        return halves

    def _latest_merge(self, ids: tuple[int, int]) -> int:
        # Merged pieces are numbered in the order they were learnt; characters were always there.
        return max(i if len(self.pieces[i]) > 1 else 0 for i in ids)


def join_tokens(tokens: Sequence[str]) -> str:
    """The text that pieces spell."""
    written = as_characters(tokens[:-1] if tokens and tokens[-1] == END else tokens)
    text = "".join(written).replace(PART, "")
    return " ".join(text.replace(WORD_START, " ").split())
