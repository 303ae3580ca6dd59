"""Rewriting a date as ISO 8601."""

import re
from datetime import date
from random import Random

from seqlens.corpora.tasks.alignment import Alignment, Piece, assemble

# Spelt out because `strftime` follows the machine's language.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_NUMBERS = {name.lower(): n for n, month in enumerate(_MONTHS, 1) for name in (month, month[:3])}
_STYLES = (
    "{day} {month} {year}",
    "{day} {month:.3} {year}",
    "{month} {day}, {year}",
    "{month:.3} {day}, {year}",
    "{month} {day}{th}, {year}",
    "the {day}{th} of {month} {year}",
    "{weekday}, {day} {month} {year}",
    "{weekday}, {month} {day}, {year}",
    "{day:02}.{number:02}.{year}",
)
_WEEKDAY = f"(?:(?:{'|'.join(_WEEKDAYS)}),? )?"
_DAY = "(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_MONTH = f"(?P<month>{'|'.join(_NUMBERS)})"
_YEAR = "(?P<year>[0-9]{4})"
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE | re.ASCII)
    for pattern in (
        f"{_WEEKDAY}(?:the )?{_DAY} (?:of )?{_MONTH},? {_YEAR}",
        f"{_WEEKDAY}{_MONTH} {_DAY},? {_YEAR}",
        r"(?P<day>[0-9]{1,2})\.(?P<month>[0-9]{1,2})\." + _YEAR,
    )
]


def draw(random: Random) -> str:
    # Many centuries, so that a model must copy every digit of the year.
    day = date.fromordinal(
        random.randint(date(1000, 1, 1).toordinal(), date(2999, 12, 31).toordinal())
    )
    return random.choice(_STYLES).format(
        day=day.day,
        th={1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}.get(day.day, "th"),
        month=_MONTHS[day.month - 1],
        number=day.month,
        year=day.year,
        weekday=_WEEKDAYS[day.weekday()],
    )


def solve(source: str) -> Alignment | None:
    match = next(filter(None, (pattern.fullmatch(source) for pattern in _PATTERNS)), None)
    if match is None:
        return None
    month = _NUMBERS.get(match["month"].lower()) or int(match["month"])
    try:
        fields = date(int(match["year"]), month, int(match["day"])).isoformat().split("-")
    except ValueError:
        return None
    pieces: list[Piece] = []
    for name, digits in zip(("year", "month", "day"), fields, strict=True):
        pieces += [("-", None), *_field(match, name, digits)]
    return assemble(source, pieces[1:])


def _field(match: re.Match[str], name: str, digits: str) -> list[Piece]:
    """The pieces of a year, month or day. Copied digits are linked one by one, others whole."""
    if match[name] != digits:
        return [(digits, match.span(name))]
    return [(digit, (i, i + 1)) for i, digit in enumerate(digits, match.start(name))]
