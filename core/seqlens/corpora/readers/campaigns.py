"""The markup around the sentences in the files of WMT, NIST, IWSLT and NAACL 2003."""

import re
from collections.abc import Iterable
from xml.sax.saxutils import unescape

TAG_LINE = "line of a talk's tags"

_HEAD = 1 << 12
_TEST_SET = re.compile(r"(?i)\s*(<[?!][^<>]*>\s*)*<(srcset|refset|tstset|mteval|doc|s snum)\b")
_SEGMENT = re.compile(r"(?i)<(?:seg|s snum)\b[^<>]*>")
_SEGMENT_END = re.compile(r"(?im)</seg>|</s>[ \r]*$")
_TALK_TAG = re.compile(
    r"\s*</?(doc|url|keywords|speaker|talkid|title|description|reviewer|translator)\b.*>\s*$"
)


def is_segmented(text: str) -> bool:
    """Whether the sentences stand in `<seg>` or `<s snum=…>` elements."""
    return bool(_TEST_SET.match(text[:_HEAD]) and _SEGMENT.search(text))


def segments(text: str) -> list[str]:
    """The text of each `<seg>`. These files are SGML with bare ampersands, so no XML parser."""
    inside = (_SEGMENT_END.split(part, maxsplit=1)[0] for part in _SEGMENT.split(text)[1:])
    return [" ".join(unescape(part, {"&quot;": '"', "&apos;": "'"}).split()) for part in inside]


def has_talk_tags(text: str) -> bool:
    return "<talkid>" in text[:_HEAD]


def without_talk_tags(lines: Iterable[str]) -> list[str]:
    return [line for line in lines if not _TALK_TAG.match(line)]
