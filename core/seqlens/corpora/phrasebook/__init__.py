"""The phrasebook: model-written everyday sentences in English, French and Korean."""

import re
from pathlib import Path

from seqlens.corpora.corpus import Pair
from seqlens.corpora.splits import Shares, bucket

Line = dict[str, str]  # by column: "topic", "en", "fr", "ko", and perhaps "en typed" and so on


def read_lines(split: str) -> list[Line]:
    """The lines of "train", "validation" or "test"."""
    header, *rows = Path(__file__).with_name(f"{split}.tsv").read_text("utf-8").splitlines()
    return [dict(zip(header.split("\t"), row.split("\t"), strict=False)) for row in rows]


def read_splits(source: str, target: str, reserved: Shares) -> list[list[Pair]]:
    """The three splits in one direction. Only a source is ever in chat spelling.

    Training leaves out the buckets that Tatoeba has `reserved`, so that the two can be mixed.
    """
    lines = [line for line in read_lines("train") if bucket(line["en"]) >= sum(reserved)]
    typed = f"{source} typed"
    train = [(line[source], line[target]) for line in lines]
    train += [
        (_as_read(line[typed], line[source]), line[target]) for line in lines if typed in line
    ]
    held_out = (read_lines(split) for split in ("validation", "test"))
    return [train, *([(x.get(typed, x[source]), x[target]) for x in part] for part in held_out)]


def _as_read(typed: str, clean: str) -> str:
    """Chat spelling as tidying hands it to a model: with a first capital and a final mark."""
    text = re.sub(r"^\w|\bi\b", lambda found: found[0].upper(), typed)
    question = re.search(r" ?\?$", clean)
    return text + (question[0] if question else ".") if text[-1].isalnum() else text
