"""The translations in what a toolkit wrote: its log, an n-best list, JSON or decoded tokens."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from seqlens.corpora.readers.formats import has_columns
from seqlens.corpora.readers.output_records import holds_json, json_translations
from seqlens.corpora.readers.table import listing
from seqlens.errors import SeqlensError
from seqlens.text.marks import as_pieces, without_special_tokens
from seqlens.text.subwords import join_tokens

_SCORE = r"(?:[-+]?(?:\d+(?:\.\d*)?(?:e[-+]?\d+)?|inf|nan))"
# The score, unless it was cut out. Pasting a log may have turned its tabs into spaces.
_AFTER_ID = r"(?:\t[^\t]*\t|\s+-?\d+\.\d+(?:e-?\d+)?(?:\s|$)|\t)"
# By preference: the pattern of a line, and the first sentence's number.
_LOGS = {
    "fairseq's D lines": (re.compile(rf"D-(\d{{1,9}}){_AFTER_ID}(.*)"), 0),
    "fairseq's H lines": (re.compile(rf"H-(\d{{1,9}}){_AFTER_ID}(.*)"), 0),
    "OpenNMT's PRED lines": (re.compile(r"PRED (\d{1,9}):(.*)"), 1),
}
_LOG_LINE = re.compile(r"[STHDP]-\d+\t")
# Scores, links such as 0-1, soft alignments such as 0.1,0.9, and features such as "F0= -2.1".
_ASIDE = re.compile(rf"\d+[-?p]\d+|{_SCORE}(?:,{_SCORE})*|\S+=\S*|\w+:")
_SAMPLE = 100  # lines
_MAX_COLUMNS = 16


def translations(name: str, lines: Sequence[str]) -> tuple[list[str], list[str]]:
    """A translation for each sentence, in the test set's order, and notes on how it was found."""
    texts, notes = _extracted(name, lines)
    bare = [without_special_tokens(text) for text in texts]
    changed = sum(a != b for a, b in zip(texts, bare, strict=True))
    # A decoder leaves them on every line, or pads the short ones. On a few, they are markup.
    if 2 * changed > sum(map(bool, texts)) or any("<pad>" in text.lower() for text in texts):
        return bare, [*notes, f"{name}: special tokens, such as </s>, were taken out."]
    return texts, notes


def _extracted(name: str, lines: Sequence[str]) -> tuple[list[str], list[str]]:
    for kind, (pattern, first) in _LOGS.items():
        entries = [(int(found[1]), found[2]) for line in lines if (found := pattern.match(line))]
        if entries:
            texts = _in_order(name, entries, first)
            return _joined(name, texts, f"{name}: {kind} were read, in the order of their ids.")
    if any(map(_LOG_LINE.match, lines[:_SAMPLE])):
        raise SeqlensError(f"{name} is a log of fairseq without its D or H lines.")
    if holds_json(name, lines):
        return json_translations(name, "\n".join(lines))
    sample = [line for line in lines[:_SAMPLE] if line.strip()]
    if 2 * sum("|||" in line for line in sample) > len(sample):
        return _from_columns(name, lines, "|||")
    return _from_columns(name, lines, "\t") if has_columns(sample) else (list(lines), [])


def _from_columns(name: str, lines: Sequence[str], mark: str) -> tuple[list[str], list[str]]:
    """The translations in the one column that is not ids, scores or links."""
    rows = [[cell.strip() for cell in line.split(mark, _MAX_COLUMNS)] for line in lines]
    written = [row for row in rows if any(row)]
    columns = list(zip_longest(*written[:_SAMPLE], fillvalue=""))
    is_numbered = all(re.fullmatch(r"[0-9]{1,9}", row[0]) for row in written)
    of_text = [n for n, cells in enumerate(columns) if not all(map(_is_aside, cells))]
    # In an n-best list the translation follows the id, whatever it and the features look like.
    if is_numbered and len(columns) > 1 and (not of_text or (mark == "|||" and len(columns) > 3)):
        of_text = [1]
    if len(of_text) != 1:
        marks = "tabs" if mark == "\t" else mark
        raise SeqlensError(
            f"The lines of {name} have {marks}, and it is unclear which column holds the "
            f"translation: {listing(written[0])}. Keep only the translations' column."
        )
    (column,) = of_text
    if not (is_numbered and column):
        texts = ["".join(row[column : column + 1]) for row in rows]
        return _joined(name, texts, f"{name}: the scores or links beside the text were left out.")
    entries = [(int(row[0]), "".join(row[column : column + 1])) for row in written]
    texts = _in_order(name, entries, min(1, *(number for number, _ in entries)))
    return _joined(name, texts, f"{name}: each sentence's first entry was read, in order of id.")


def _is_aside(cell: str) -> bool:
    return all(map(_ASIDE.fullmatch, cell.split()))


def _in_order(name: str, entries: Iterable[tuple[int, str]], first: int) -> list[str]:
    """The first entry of each id, as an n-best list has the best one on top."""
    best: dict[int, str] = {}
    previous = None
    for number, text in entries:
        if number in best and number != previous:
            raise SeqlensError(
                f"{name} has the id {number} in two places, as if it held two runs. Keep one run."
            )
        best.setdefault(previous := number, text.strip())
    ids = range(first, first + len(best))
    if (missing := next((number for number in ids if number not in best), None)) is not None:
        raise SeqlensError(
            f"{name} has no translation with the id {missing}. That sentence may have been "
            "skipped as too long, or be in another shard."
        )
    return [best[number] for number in ids]


def _joined(name: str, texts: list[str], note: str) -> tuple[list[str], list[str]]:
    """The texts with any subword pieces joined into words, and the notes."""
    if 5 * sum("▁" in text or "@@ " in text for text in texts) <= len(texts):
        return texts, [note]
    joined = [join_tokens(as_pieces(text.split()) or [text]) for text in texts]
    return joined, [note, f"{name}: its subword pieces were joined into words."]
