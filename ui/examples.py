"""Model-written sentences that each show something, and that no shipped model trained on."""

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
}

# By the parts of a shipped model's name, since a label says what that model's search does.
# Widths 1, 2, 5 and 10 do not all agree on these, except where the label is about normalisation.
BEAM_EXAMPLES: dict[tuple[str, ...], dict[str, str]] = {
    ("en", "fr"): {
        "Greedy goes wrong": "The lesson starts at noon.",
        "Three widths, three answers": "My sister had left before dawn.",
        "Width mends an agreement": "The students left early.",
        "Normalising decides": "The river froze last winter.",
    },
    ("en", "fr", "transformer"): {
        "Greedy goes wrong": "The race starts in five minutes.",
        "Three widths, three answers": "The river froze last winter.",
        "Normalising decides": "His answer surprised the judge.",
    },
    ("fr", "en"): {
        "Greedy goes wrong": "Elle a dû vendre sa bague.",
        "Three widths, three answers": "Le musée vaut le détour.",
        "Normalising decides": "Elle a éteint toutes les lampes.",
    },
    ("en", "ko"): {
        "Greedy goes wrong": "The dog ate my bread.",
        "Width mends a particle": "We will meet tomorrow morning.",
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


def all_examples(data: TrainingData) -> set[str]:
    for_beams = (each for name, each in BEAM_EXAMPLES.items() if name[:2] == data.languages)
    offered = (text for each in (examples_for(data), *for_beams) for text in each.values())
    return {FIRST_SENTENCE, *offered}


def source_kind(data: TrainingData) -> str:
    """What a model reads: a language, or the sources of its own corpus."""
    return data.corpus if data.examples else data.languages[0]


def opening_sentence(data: TrainingData) -> str:
    """What a page shows until the user types."""
    if source_kind(data) == "en":
        return FIRST_SENTENCE
    return next(iter(examples_for(data).values()), FIRST_SENTENCE)


def opening_for_beams(data: TrainingData, model: str | None = None) -> str:
    """For a page that compares widths, all of which agree on the usual first sentence."""
    return next(iter(beam_examples(data, model).values()), FIRST_SENTENCE)
