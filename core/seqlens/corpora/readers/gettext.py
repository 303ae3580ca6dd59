"""Message catalogues of gettext (.po)."""

import re
from collections.abc import Iterator

import polib

from seqlens.corpora.readers.options import MAX_PAIRS, too_many_rows
from seqlens.corpora.readers.plain_text import lines
from seqlens.corpora.readers.table import Findings, Row, Table
from seqlens.errors import SeqlensError


def looks_like_gettext(text: str) -> bool:
    head = text[: 1 << 16]
    return all(re.search(rf'(?:^|[\r\n]){word}(\[0\])? +"', head) for word in ("msgid", "msgstr"))


def read_gettext(name: str, text: str, found: Findings) -> Table:
    found.format = "gettext"
    if text.count("msgid ") > MAX_PAIRS:
        raise too_many_rows(name)
    # polib would also end a line at U+2028 and the like, which are spaces within a sentence.
    plain = "\n".join(" ".join(line.splitlines()) for line in lines(text))
    try:
        catalogue = polib.pofile(plain + "\n", autodetect_encoding=False)
    except (OSError, ValueError, IndexError) as error:
        place = re.search(r"\(line \d+\)", str(error))
        raise SeqlensError(
            f"{name} is not a valid gettext file {place[0] if place else ''}".strip() + "."
        ) from None
    language = re.split("[_@-]", catalogue.metadata.get("Language", ""))[0]
    return Table(_rows(catalogue, found), ["msgid", language or "msgstr"], parallel=True)


def _rows(catalogue: polib.POFile, found: Findings) -> Iterator[Row]:
    for entry in catalogue:
        forms = [text for _, text in sorted(entry.msgstr_plural.items())]
        if entry.obsolete or entry.fuzzy:
            found.dropped["obsolete entry" if entry.obsolete else "fuzzy entry"] += 1
        elif not entry.msgid_plural:
            yield [entry.msgid, entry.msgstr]
        elif len(forms) == 2:
            yield from ([entry.msgid, forms[0]], [entry.msgid_plural, forms[1]])
        else:
            found.dropped["plural whose forms do not pair up"] += 1
