"""Word alignments as other tools write them, turned into a line such as "1-1 2?3" for each pair."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from seqlens.errors import SeqlensError

_NAACL = re.compile(r"(?i)(\d{1,9})\s+(\d{1,6})\s+(\d{1,6})(?:\s+([SP]))?(?:\s+[\d.]+)?")
_GIZA_WORD = re.compile(r"\(\{([\d ]*)\}\)")


class LinkLines(NamedTuple):
    """The lines, and the number of a sentence's first word if the format fixes it."""

    lines: list[str]
    first_word: int | None = None


def link_lines(name: str, lines: Sequence[str], pairs: int) -> LinkLines:
    """A line of links for each pair. The NAACL form skips some, so `pairs` gives their count."""
    written = [line.strip() for line in lines if line.strip()]
    if written and _NAACL.fullmatch(written[0]):
        return LinkLines(_from_naacl(name, lines, pairs), 1)
    if written and written[0].startswith("# Sentence pair"):
        return LinkLines([_from_giza(line) for line in written if line.startswith("NULL ({")], 1)
    # Aligners and data sets may put the sentences before the links.
    return LinkLines([_last_column(line) for line in lines])


def _last_column(line: str) -> str:
    is_all_links = re.fullmatch(r"[\d\s?pP-]*", line)
    return line if is_all_links else re.split(r"\|\|\||\t", line)[-1]


def _from_naacl(name: str, lines: Sequence[str], pairs: int) -> list[str]:
    """Convert NAACL's lines: a sentence, a source word, a target word (0 is none), and S or P."""
    links: dict[int, list[str]] = {}
    for number, line in enumerate(map(str.strip, lines), 1):
        if found := _NAACL.fullmatch(line):
            source, target = int(found[2]), int(found[3])
            link = f"{source}{'?' if found[4] in ('P', 'p') else '-'}{target}"
            links.setdefault(int(found[1]), []).extend([link] * bool(source and target))
        elif line:
            raise SeqlensError(f"Line {number:,} of {name} is not a link such as “0001 2 3 S”.")
    first = min(1, *links)
    if max(links) - first >= pairs:
        raise SeqlensError(
            f"{name} has links for sentence {max(links):,}, but the test set has {pairs:,}."
        )
    return [" ".join(links.get(first + row, ())) for row in range(pairs)]


def _from_giza(line: str) -> str:
    """Convert a line of GIZA++, in which target words follow each source word: "red ({ 2 })"."""
    words = enumerate(_GIZA_WORD.findall(line))
    return " ".join(f"{s}-{t}" for s, targets in words if s for t in targets.split())
