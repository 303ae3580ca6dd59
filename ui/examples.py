"""Model-written sentences that each show something."""

from seqlens.model.config import TrainingData

FIRST_SENTENCE = "She bought a red car yesterday."

EXAMPLES: dict[tuple[str, str], dict[str, str]] = {
    ("en", "fr"): {
        "Adjective swap": FIRST_SENTENCE,
        "One word, several": "My uncle grows potatoes.",
        "Negation": "We will never forget that winter.",
        "Long": "If you don't finish your homework before dinner, you won't be able to watch the "
        "movie with us tonight.",
        "A failure": "The old man the boats.",
    },
    ("fr", "en"): {
        "Adjective swap": "Elle a acheté une voiture rouge hier.",
        "Several words, one": "Mon oncle vend des pommes de terre.",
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


def examples_for(data: TrainingData) -> dict[str, str]:
    """Sentences to offer for a model, by label."""
    own = {f"Example {number}": text for number, text in enumerate(data.examples, 1)}
    return own or EXAMPLES.get(data.languages, {})
