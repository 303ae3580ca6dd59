"""Finding addresses in a sentence: of e-mail, of the web, and handles, tags and file names."""

import re

_ENDINGS = "com|org|net|edu|gov|io|ai|dev|info|fr|kr|uk|de|ca|eu|py|txt|pdf|csv|html|docx|png|jpg"
_PATH = r"""[^\s<>"]*[^\s<>".,;:!?)\]'’”»]"""  # a sentence's own marks may follow
ADDRESS = re.compile(
    rf"""(?<![A-Za-z\d_.+@#-])(?:
        (?:https?://|www\.){_PATH}
        | [\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)+
        | [a-z\d_-]+(?:\.[a-z\d_-]+)*\.(?:{_ENDINGS})(?![a-zà-ÿ\d])(?:/{_PATH})?
        | [@#][a-z_][a-z\d_]*
    )""",
    re.IGNORECASE | re.VERBOSE,
)
