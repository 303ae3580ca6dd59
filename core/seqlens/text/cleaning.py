"""The one cleaning that every sentence gets, in training and in translation."""

import re
import unicodedata

# Zero-width space, byte order mark, soft hyphen, and halves of characters that UTF-8 cannot hold.
_INVISIBLE = re.compile("[\u200b\ufeff\u00ad\ud800-\udfff]")


def clean(text: str) -> str:
    """The text in NFC, with no invisible characters and with single spaces.

    NFKC would garble loose Hangul letters.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())
