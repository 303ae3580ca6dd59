"""Finding the title, the header and the two sentence columns in a table's first rows."""

import re
from collections import Counter
from dataclasses import dataclass

from seqlens.corpora.readers import labels
from seqlens.corpora.readers.options import ReadOptions
from seqlens.corpora.readers.table import Findings, Row, Table, cell, filled, listing
from seqlens.errors import Advice, SeqlensError

_NUMBER = re.compile(r"[-+#]?\d[\d\s.,:/%+TZeE-]*")
_ATTRIBUTION = re.compile(r"CC[- ](BY|0)|https?://\S+$")
_IDENTIFIER = re.compile(r"[A-Za-z_.:#-]*\d[A-Za-z\d_.:-]*|true|false|TRUE|FALSE|True|False")
_ALSO_WORDS = {"it", "he", "no", "hi", "la", "da", "el", "ta", "ja", "id"}


@dataclass(frozen=True)
class Layout:
    """Where a table's pairs begin, and which columns hold them."""

    start: int  # the first row of pairs
    header: Row | None
    names: list[str]  # one for each column; empty where it has none
    source: int
    target: int
    width: int  # a row with cells beyond this has a stray separator


def find_layout(
    name: str, table: Table, sample: list[Row], options: ReadOptions, found: Findings
) -> Layout:
    start, header = (0, None) if table.names else _find_start(name, sample, options, found)
    body = [row for row in sample[start:] if filled(row)]
    names = [text.strip() for text in table.names or header or []]
    widths = Counter(len(row) for row in body if len(row) > 1)
    width = len(names) or max(widths, key=lambda size: (widths[size], -size), default=2)
    if found.separator is None or (header and widths and min(widths) > width):
        width = max([width, *widths])
    names += [""] * (max(2, width) - len(names))
    source, target = _find_columns(name, names, body, table, options, found)
    if options.swap:
        source, target = target, source
    return Layout(start, header, names, source, target, max(width, source + 1, target + 1))


def is_attribution(text: str) -> bool:
    """Whether a cell is a credit rather than a sentence."""
    return bool(_ATTRIBUTION.match(text.strip()))


def _find_start(
    name: str, rows: list[Row], options: ReadOptions, found: Findings
) -> tuple[int, Row | None]:
    """Where the pairs begin, and the header. A row that could be a pair is never passed over."""
    full = [number for number, row in enumerate(rows) if filled(row) > 1]
    if not full:
        return 0, None
    header = None if options.header is False else _find_header(name, rows, full, options, found)
    top = full[0] if header is None else header
    if title := [" ".join(row).strip() for row in rows[:top] if filled(row)]:
        if header is None:
            found.dropped["title, or a row with one cell"] += len(title)
        else:
            found.notes.append(f"Above the header, left out as a title: {listing(title, 3)}.")
    if header is not None:
        return header + 1, rows[header]
    if options.header is None and _stands_out(rows[top], [rows[number] for number in full[1:]]):
        guess = f"The first row, {listing(rows[top])}, was kept as a pair."
        found.notes.append(Advice(f"{guess} If it is a header, say so.", "header"))
    return top, None


def _find_header(
    name: str, rows: list[Row], full: list[int], options: ReadOptions, found: Findings
) -> int | None:
    chosen = (options.source_column, options.target_column)
    named = {str(c).strip().casefold() for c in chosen if c and not str(c).isdecimal()}
    for number in full[:8] if named else ():  # naming a column says that there is a header
        if named <= {text.strip().casefold() for text in rows[number]}:
            return number
    for place, number in enumerate(full[:8]):
        row, below = rows[number], [rows[later] for later in full[place + 1 : place + 50]]
        if not (_is_labelled(row, below) or (place == 0 and _heads_numbers(row, below))):
            continue
        pairs_above = [rows[above] for above in full[:place] if _could_be_pair(rows[above], row)]
        if not pairs_above or options.header:
            return number
        if place <= 3 and below and not all(len(text) <= 3 for text in row):
            advice = (
                f"In {name}, {listing(row)} looks like a header, but {listing(pairs_above[0])} "
                "above it looks like a pair. Say whether there is a header."
            )
            found.doubts.append(Advice(advice, "header"))
        return None
    return full[0] if options.header else None


def _is_labelled(row: Row, below: list[Row]) -> bool:
    # "eng" above more language codes is a value, not a label.
    row = [
        text
        for column, text in enumerate(row)
        if len(row) == 2
        or 2 * sum(bool(labels.meaning(cell(r, column))) for r in below) <= len(below)
    ]
    # In a list of single words, "it, es" is more likely a pair than Italian and Spanish.
    codes = {text.strip().lower() for text in row} - {""}
    if (
        _ALSO_WORDS & codes
        and "en" not in codes
        and [len(code) <= 3 for code in codes] == [True] * 2
    ):
        return labels.is_header(row) and any(" " in text.strip() for r in below for text in r)
    return labels.is_header(row)


def _heads_numbers(row: Row, below: list[Row]) -> bool:
    """Whether a row of unknown words is a header, as one is above a column of numbers."""
    if len(row) < 3 or not below or any(re.search(r"[.!?]$", text) for text in row[1:]):
        return False
    return any(
        labels.is_aside(text) or text.lower() in ("#", "no", "no.", "n°") or _stands_out(row, below)
        for column, text in enumerate(row)
        if re.fullmatch(r"\D+", text) and all(_NUMBER.fullmatch(cell(r, column)) for r in below)
    )


def _could_be_pair(row: Row, header: Row) -> bool:
    words = [
        text for text in row if re.search(r"[^\W\d]", text) and not _NUMBER.fullmatch(text.strip())
    ]
    is_remark = row[0].startswith("#") or row[0].rstrip().endswith(":")
    return len(words) > 1 and filled(row) >= filled(header) and not is_remark


def _stands_out(row: Row, below: list[Row]) -> bool:
    def is_short(cells: Row) -> bool:
        return all(len(text.split()) <= 2 and not re.search(r"[.!?]\s*$", text) for text in cells)

    return bool(below) and is_short(row) and sum(map(is_short, below)) < 0.2 * len(below)


def _find_columns(
    name: str,
    names: list[str],
    body: list[Row],
    table: Table,
    options: ReadOptions,
    found: Findings,
) -> tuple[int, int]:
    width = max([len(names), *map(len, body)])
    source, target = (
        None if choice is None else _resolve(name, choice, names, width)
        for choice in (options.source_column, options.target_column)
    )
    if source is not None and target is not None:
        if source == target:
            raise SeqlensError("The source and the target cannot be the same column.")
        return source, target
    possible = [0, 1] if table.parallel else _candidates(names, body, table.ignored, found)
    candidates = [c for c in possible if c not in (source, target)]
    if body and len(candidates) != (wanted := (source, target).count(None)):
        fault = _column_fault(names, body[0], candidates, wanted)
        advice = f"{name} {fault}. Choose the source and the target."
        found.doubts.append(Advice(advice, "source_column", "target_column"))
    spare = iter(
        [*candidates, *(c for c in range(width) if c not in (*candidates, source, target))]
    )
    return next(spare) if source is None else source, next(spare) if target is None else target


def _column_fault(names: list[str], first_row: Row, candidates: list[int], wanted: int) -> str:
    if len(candidates) < wanted:
        return f"seems to lack two columns of sentences: it begins {listing(first_row)}"
    titles = [names[column] or f"{column + 1}: {cell(first_row, column)}" for column in candidates]
    return f"has {len(candidates)} columns that could hold sentences: {listing(titles)}"


def _resolve(name: str, choice: int | str, names: list[str], width: int) -> int:
    if isinstance(choice, str):
        wanted = choice.strip().casefold()
        for spellings in ([text.casefold() for text in names], list(map(labels.language, names))):
            if wanted and spellings.count(wanted) == 1:
                return spellings.index(wanted)
    if re.fullmatch("[0-9]{1,4}", str(choice)) and 1 <= int(choice) <= width:
        return int(choice) - 1
    named = f", or one of {listing([text for text in names if text])}" if any(names) else ""
    raise SeqlensError(f"{name} has no column {choice!r}. Give a number from 1 to {width}{named}.")


def _candidates(
    names: list[str], body: list[Row], ignored: frozenset[int], found: Findings
) -> list[int]:
    """The columns that could be the two sides, the source first where the labels say."""
    cells = {
        column: texts
        for column, label in enumerate(names)
        if (texts := [text for row in body if (text := cell(row, column))])
        if column not in ignored and not _is_aside(label, texts)
    }
    columns = list(cells)
    if len(columns) > 2:  # two columns are the pairs even if they hold numbers
        columns = [column for column in columns if _holds_sentences(cells[column], len(body))]
    sources, targets = (
        [column for column in columns if role in labels.meaning(names[column])]
        for role in ("source", "target")
    )
    named = [column for column in columns if labels.language(names[column])]
    if len(sources) == len(targets) == 1 and sources != targets and len(named) != 2:
        chosen = sources + targets
    else:
        chosen = named if len(named) >= 2 else columns
    if passed := [names[column] for column in columns if column not in chosen]:
        found.notes.append(f"Other columns hold text too, and were left out: {listing(passed)}.")
    return sorted(chosen, key=lambda column: (column in targets) - (column in sources))


def _is_aside(label: str, texts: list[str]) -> bool:
    if label == "id" and 2 * sum(" " in text for text in texts) > len(texts):
        return False  # Indonesian
    return labels.is_aside(label) or all(map(is_attribution, texts))


def _holds_sentences(texts: list[str], row_count: int) -> bool:
    """Not numbers, ids, links or credits; not a few tags over and over; not mostly empty."""
    plain = [
        text
        for text in texts
        if not (_NUMBER.fullmatch(text) or _IDENTIFIER.fullmatch(text) or is_attribution(text))
    ]
    distinct = set(plain)
    is_tag = len(plain) >= 3 and len(distinct) <= max(1, len(plain) // 20)
    is_tag = is_tag and not any(text.endswith((".", "!", "?")) for text in distinct)
    return 2 * len(plain) > len(texts) and 4 * len(texts) > row_count and not is_tag
