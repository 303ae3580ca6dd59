"""What is recorded about any model, apart from its shape and weights."""

from pydantic import Field

from seqlens.settings import Settings

DEFAULT_MODEL = "en-fr"
PRETRAINED = "hf:"  # begins the name of a model of the transformers library
MAX_TOKENS = 256  # of one sentence, not counting </s>
_LANGUAGE_NAMES = {"en": "English", "fr": "French", "ko": "Korean", "de": "German"}


def is_outside(name: object) -> bool:
    """Whether a name is that of a model of the transformers library."""
    return str(name).startswith(PRETRAINED)


class TrainingData(Settings):
    """What a model has seen, for judging what it is given."""

    corpus: str = ""
    languages: tuple[str, str] = ("", "")
    pairs: int = 0
    parent: str = ""  # the model that it was fine-tuned from
    long_source: int = MAX_TOKENS  # 999 training sources in 1,000 have at most this many tokens
    length_ratio: float = Field(default=1.0, gt=0, le=MAX_TOKENS)  # target over source tokens
    label_smoothing: float = 0.0
    writes_bytes: bool = False  # some training targets had characters that are spelt in bytes
    doubt_below: float | None = None  # the confidence that marks a translation, where measured
    examples: tuple[str, ...] = ()  # sources to try; shipped models hold no corpus text

    @property
    def language_names(self) -> tuple[str, str]:
        source, target = (_LANGUAGE_NAMES.get(code, code) for code in self.languages)
        return source or "source", target or "target"
