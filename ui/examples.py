"""Sentences that each show something, and that no shipped model trained on.

All but the classics are model-written.
"""

from typing import NamedTuple

from seqlens.model.config import TrainingData

FIRST_SENTENCE = "She bought a red car yesterday."

EXAMPLES: dict[tuple[str, str], dict[str, str]] = {
    ("en", "fr"): {
        "Adjective swap": FIRST_SENTENCE,
        "One word, several": "My uncle grows potatoes.",
        "Negation": "I will never forget that winter.",
        "Long": "If you don't finish your homework before dinner, you won't be able to watch the "
        "movie with us tonight.",
        "A failure": "The old man the boats.",
    },
    ("fr", "en"): {
        "Adjective swap": "Elle a acheté une voiture rouge hier.",
        "Several words, one": "Mon oncle cultive des pommes de terre.",
        "Negation": "Nous n'oublierons jamais cet hiver.",
        "A failure": "Il m'a posé un lapin.",
    },
    ("en", "ko"): {
        "Verb last": "Tom ate an apple yesterday.",
        "Negation": "We didn't go to school yesterday.",
        "A question": "Why did Tom go to Boston?",
        "A failure": "The committee postponed its decision until spring.",
    },
    ("ko", "en"): {
        "Verb last": "고양이가 내 우유를 마셨다.",
        "Negation": "우리는 어제 학교에 가지 않았어요.",
        "A question": "톰은 왜 보스턴에 갔어요?",
        "A failure": "그 사람은 발이 넓어요.",
    },
}

# By the parts of a shipped model's name, since a label says what that model's search does.
# Widths 1, 2, 5 and 10 do not all agree on these, except where the label is about normalisation.
BEAM_EXAMPLES: dict[tuple[str, ...], dict[str, str]] = {
    ("en", "fr"): {
        "Greedy goes wrong": "We saw a big bird.",
        "Three widths, three answers": "The leaves turned yellow.",
        "Width mends a verb": "My sister had left before dawn.",
        "Normalising decides": "She opened the small window.",
    },
    ("en", "fr", "transformer"): {
        "Greedy goes wrong": "The leaves turned yellow.",
        "Three widths, three answers": "The thief ran across the yard.",
        "Normalising decides": "The doors were painted green.",
    },
    ("fr", "en"): {
        "Greedy goes wrong": "Il a fini par avouer son erreur.",
        "Three widths, three answers": "Les prix ne cessent de monter.",
        "Normalising decides": "La nuit tombe vite en hiver.",
    },
    ("en", "ko"): {
        "Greedy goes wrong": "My brother likes cold coffee.",
        "Three widths, three answers": "My parents met in a library.",
    },
    ("ko", "en"): {
        "Greedy goes wrong": "동생이 새 자전거를 샀어요.",
        "Normalising decides": "형은 차가운 커피를 좋아해요.",
    },
}

# For the models that read English and write French.
SAMPLING_EXAMPLES = {
    "Several right answers": "That film was funny.",
    "Two words for “your”": "Your idea is strange.",
    "Little doubt": FIRST_SENTENCE,
    "Long": EXAMPLES["en", "fr"]["Long"],
}


class Classic(NamedTuple):
    """A sentence from the lectures and papers, with what one model makes of it."""

    sentence: str
    caption: str


CLASSICS: dict[str, dict[str, Classic]] = {
    "en-fr": {
        "The pie": Classic(
            "He hit me with a pie.",
            "French has one verb for all of this, in “Il m'a entarté”, so lectures use it to show "
            "that words do not pair off. This model goes word for word, which is right too.",
        ),
        "Bahdanau's sentence": Classic(
            "The agreement on the European Economic Area was signed in August 1992.",
            "From the paper that introduced attention (Bahdanau et al. 2015). French turns the "
            "name round, so “économique” and “européen” look at their words from right to left.",
        ),
    },
    "fr-en": {
        "The poor": Classic(
            "Les pauvres sont démunis.",
            "It means “The poor don't have any money”. Several English words do look at “démunis”, "
            "but they are the wrong ones: it begins like “démodés”, which is “out of fashion”.",
        ),
    },
}


def examples_for(data: TrainingData) -> dict[str, str]:
    """Sentences to offer for a model, by label."""
    own = {f"Example {number}": text for number, text in enumerate(data.examples, 1)}
    return own or EXAMPLES.get(data.languages, {})


def beam_examples(data: TrainingData, model: str | None = None) -> dict[str, str]:
    """Sentences on which `model`'s search is known to matter, or else its usual examples.

    Without a name, the model is the shipped recurrent one for `data`'s languages.
    """
    chosen = BEAM_EXAMPLES.get(tuple(model.split("-")) if model else data.languages)
    return (not data.examples and chosen) or examples_for(data)


def sampling_examples(data: TrainingData) -> dict[str, str]:
    is_chosen = data.languages == ("en", "fr") and not data.examples
    return SAMPLING_EXAMPLES if is_chosen else examples_for(data)


def all_examples(data: TrainingData) -> set[str]:
    for_beams = (each for name, each in BEAM_EXAMPLES.items() if name[:2] == data.languages)
    groups = (examples_for(data), sampling_examples(data), *for_beams)
    return {FIRST_SENTENCE, *(text for each in groups for text in each.values())}


def source_kind(data: TrainingData) -> str:
    """What a model reads: a language, or the sources of its own corpus."""
    return data.corpus if data.examples else data.languages[0]


def opening_sentence(data: TrainingData) -> str:
    """What a page shows until the user types."""
    if source_kind(data) == "en":
        return FIRST_SENTENCE
    return next(iter(examples_for(data).values()), FIRST_SENTENCE)


def opening_for_sampling(data: TrainingData) -> str:
    return next(iter(sampling_examples(data).values()), FIRST_SENTENCE)


def opening_for_beams(data: TrainingData, model: str | None = None) -> str:
    """The opening of a page that compares widths, which all agree on the usual one."""
    return next(iter(beam_examples(data, model).values()), FIRST_SENTENCE)
