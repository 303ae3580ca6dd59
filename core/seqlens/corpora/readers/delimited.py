"""TSV, CSV and their kin, with the plain-text exports of Anki and Tatoeba."""

import csv
import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from seqlens.corpora.readers.options import MAX_COLUMNS, SAMPLE_ROWS, SEPARATORS, ReadOptions
from seqlens.corpora.readers.plain_text import count_lines, line_end, lines
from seqlens.corpora.readers.table import Findings, Row, Table, filled, listing
from seqlens.errors import Advice, SeqlensError

_WINDOW = 1 << 18
_MAX_LINE = 1_000_000
_CANDIDATES = ("\t", "|||", ";", "|", ",")
_DIRECTIVE = re.compile(
    r"#(separator|html|columns|tags|deck|notetype|if matches|match scope"
    r"|(?:tags|guid|deck|notetype) column) *:(.*)"
    r'|"?sep=(.)"?[,;\t]*',
    re.IGNORECASE,
)
_ANKI_MARKUP = re.compile(
    r"(<(?:br|/?div|/?p|/?li)\b[^<>]*>)|</?[a-zA-Z][^<>]*>|\[sound:[^\[\]]*\]"
)


def read_delimited(name: str, text: str, options: ReadOptions, found: Findings) -> Table:
    """The rows of CSV, TSV or the like."""
    count_lines(text, name)
    directives = _directives(text)
    skipped = len(directives) + options.skip_rows
    sample = _sample(islice(lines(text), skipped, None))
    declared = directives.get("separator", "")
    declared = (SEPARATORS | {"space": " ", "colon": ":"}).get(declared.lower(), declared)
    separator = options.separator or declared or _detect_separator(name, sample, found)
    quoted = options.quoted
    if quoted is None:  # Anki always quotes, so its file needs no evidence, only to parse
        is_anki = directives and text.startswith("#") and _parse(sample, separator[:1]) is not None
        quoted = bool(is_anki) or _is_quoted(text, separator)
    found.format, found.separator = "TSV" if separator == "\t" else "CSV", separator
    rows = _rows(name, islice(lines(text), skipped, None), separator, quoted, skipped, found)
    if directives.get("html", "").lower() == "true":
        rows = ([_without_markup(text) for text in row] for row in rows)
    names = directives["columns"].split(separator) if "columns" in directives else None
    numbers = [value for key, value in directives.items() if key.endswith(" column")]
    return Table(rows, names, frozenset(int(n[:3]) - 1 for n in numbers if n.isdecimal()))


def _directives(text: str) -> dict[str, str]:
    """The settings at the top of a file: Anki's `#key:value` lines and Excel's `sep=;`."""
    directives: dict[str, str] = {}
    for line in lines(text):
        match = _DIRECTIVE.fullmatch(line)
        key = match and (match[1] or "separator").lower()
        if not match or not key or key in directives:
            break
        value = match[3] or match[2]
        directives[key] = value.strip() or value[-1:]  # a separator can be a space or a tab
    return directives


def _without_markup(text: str) -> str:
    return html.unescape(_ANKI_MARKUP.sub(lambda match: " " if match[1] else "", text))


def _sample(text_lines: Iterable[str]) -> list[str]:
    sample, size = [], 0
    for line in islice(filter(str.strip, text_lines), SAMPLE_ROWS):
        sample.append(line[:_MAX_LINE])
        if (size := size + len(line)) > _WINDOW:
            break
    return sample


def _rows(
    name: str,
    text_lines: Iterator[str],
    separator: str,
    quoted: bool,
    skipped: int,
    found: Findings,
) -> Iterator[Row]:
    if not quoted or len(separator) > 1:
        yield from (line.split(separator, MAX_COLUMNS) for line in text_lines)
        return
    reader = _csv_rows(text_lines, separator)
    line = skipped + 1
    try:
        for row, lines_read in reader:
            yield row[: MAX_COLUMNS + 1]
            line = skipped + lines_read + 1
    except csv.Error:
        fault = f"Line {line:,} of {name} has a quotation mark that does not close its cell."
        found.doubts.append(Advice(f"{fault} Mend it, or read quotation marks as text.", "quoted"))


def _csv_rows(text_lines: Iterable[str], separator: str) -> Iterator[tuple[Row, int]]:
    padding = re.compile(f'" +(?={re.escape(separator)}|$)')

    def prepared(line: str) -> str:
        if len(line) > _MAX_LINE:
            raise SeqlensError(f"A line has more than {_MAX_LINE:,} characters: it is no sentence.")
        if '" ' in line and separator != " ":
            line = padding.sub(_unpadded, line)
        return line.replace("\r", " ") + "\n"

    reader = csv.reader(
        map(prepared, text_lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    return ((row, reader.line_num) for row in reader)


def _unpadded(match: re.Match[str]) -> str:
    """A quotation mark less the spaces after it, unless it is doubled and so ends no cell."""
    start = match.start()
    while start and match.string[start - 1] == '"':
        start -= 1
    opens = not match.string[max(0, start - 1) : start].strip(",;\t|")
    return match[0] if (match.start() - start + opens) % 2 else '"'


def _parse(sample: list[str], separator: str) -> list[Row] | None:
    """The rows if quotation marks wrap cells; None if they cannot."""
    rows, last = [], 0
    try:
        for row, lines_read in _csv_rows(sample, separator):
            rows.append(row)
            last = lines_read
    except csv.Error:
        if len(sample) < 50 or last < 0.9 * len(sample):  # else the sample ends inside a cell
            return None
    return rows


def _regularity(rows: list[Row]) -> float:
    """The share of rows that have the usual number of columns, if that is two or more."""
    widths = Counter(len(row) for row in rows if filled(row))
    usual = max((count for width, count in widths.items() if width > 1), default=0)
    return usual / max(1, widths.total())


def _score(sample: list[str], separator: str) -> float:
    parsed = _parse(sample, separator) if len(separator) == 1 else None
    rows = [line.split(separator, MAX_COLUMNS) for line in sample]
    if separator != "\t" and parsed is not None:
        rows = parsed
    title = next((i for i, row in enumerate(rows[:5]) if len(row) > 1), 0)
    return max(_regularity(rows[title:]) - 0.01 * title, _regularity(parsed or []))


def _detect_separator(name: str, sample: list[str], found: Findings) -> str:
    # Sentences hold commas and semicolons, but hardly ever these.
    for separator in _CANDIDATES[:2]:
        if 2 * sum(separator in line.strip() for line in sample) >= len(sample):
            return separator
    joined = "\n".join(sample)
    scores = {mark: _score(sample, mark) for mark in _CANDIDATES if mark in joined}
    prose = {mark for mark in ",;" if joined.count(mark + " ") > 0.9 * joined.count(mark)}
    is_csv = name.lower().endswith(".csv")
    fitting = [m for m in scores if scores[m] >= (0.9 if m in prose and not is_csv else 0.4)]
    if not fitting:
        advice = "Add the file of its translations, or choose the separator."
        found.doubts.append(Advice(f"{name} seems to have one column. {advice}", "separator"))
        return "\t"
    fitting = [mark for mark in fitting if mark not in prose or scores[mark] > 0.9] or fitting
    best = [mark for mark in fitting if scores[mark] == max(scores[m] for m in fitting)]
    best = [mark for mark in best if mark not in prose] or best
    if len(best) > 1:
        fault = f"The columns of {name} could be separated by any of {listing(best)}."
        found.doubts.append(Advice(f"{fault} Choose the separator.", "separator"))
    return best[0]


def _is_quoted(text: str, separator: str) -> bool:
    """Whether quotation marks wrap cells, as a spreadsheet writes them, or belong to sentences."""
    first = text.find('"')
    if first < 0 or len(separator) > 1:
        return False
    end = line_end(text)
    start = text.rfind(end, 0, first) + 1
    window = text[start : start + _WINDOW]
    if len(window) == _WINDOW:
        window = window.rpartition(end)[0]
    context = _sample(islice(lines(text[: min(start, _WINDOW)]), 20))
    sample = _sample([*context, *lines(window)])
    literal = [line.split(separator, MAX_COLUMNS) for line in sample]
    parsed = _parse(sample, separator)
    if parsed is None:  # in an irregular CSV file, reading on will name the faulty line
        return separator != "\t" and (_regularity(literal) < 0.9 or _wraps(literal) > 0.5)
    if separator != "\t":
        return len(parsed) == len(literal) or _regularity(parsed) >= _regularity(literal)
    return _is_quoted_tsv(literal, parsed)


def _wraps(rows: list[Row]) -> float:
    """The share of cells that begin and end with a quotation mark."""
    cells = [text.strip() for row in rows for text in row if re.search(r"[^\d\s.]", text)]
    return sum(len(text) > 1 and text[0] == text[-1] == '"' for text in cells) / max(1, len(cells))


def _is_quoted_tsv(literal: list[Row], parsed: list[Row]) -> bool:
    """Whether a TSV file wraps its cells in quotation marks. Most do not, so it takes evidence."""
    if list(map(len, literal)) != list(map(len, parsed)):
        return _regularity(parsed) > _regularity(literal)
    cells = [text for row in literal for text in row]
    wrapped = [text for text in cells if text.startswith('"')]
    bare = [text for text in cells if not text.startswith('"')]
    if not wrapped or any('"' in text for text in bare):
        return False
    if any('""' in text for text in wrapped) or (len(literal) > 1 and _wraps(literal) > 0.9):
        return True
    # Excel wraps exactly the cells that hold a comma.
    return all("," in text for text in wrapped) and not any("," in text for text in bare)
