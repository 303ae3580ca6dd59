"""Full-size models to offer where a shipped one is in doubt."""

from typing import NamedTuple

from seqlens.model.pretrained.names import PretrainedName


class Offer(NamedTuple):
    """A model on the Hub. Its exact size is looked up before any download."""

    name: PretrainedName
    label: str
    megabytes: int


# Helsinki-NLP/opus-mt-tc-big-en-ko is left out: its vocabulary is wrong, and it writes nonsense.
_OPUS = {("en", "fr"): 300, ("fr", "en"): 300, ("ko", "en"): 310}
_MULTILINGUAL = {
    "facebook/m2m100_418M": ("M2M100", 1900),
    "facebook/nllb-200-distilled-600M": ("NLLB-200", 2500),
}
_KNOWN = {"en", "fr", "ko", "de"}


def full_size_models(languages: tuple[str, str]) -> list[Offer]:
    """The models that translate between these languages, the best for its size first."""
    source, target = languages
    offers = []
    if languages in _OPUS:
        name = PretrainedName(f"Helsinki-NLP/opus-mt-{source}-{target}")
        offers.append(Offer(name, "OPUS-MT", _OPUS[languages]))
    if languages == ("en", "fr"):
        offers.append(Offer(PretrainedName("google-t5/t5-small"), "T5-small", 240))
    if source != target and set(languages) <= _KNOWN:
        offers += [
            Offer(PretrainedName(p, *languages), *facts) for p, facts in _MULTILINGUAL.items()
        ]
    return offers
