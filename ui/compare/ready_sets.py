"""Model-written sets of sentences, each varying one thing."""

from typing import NamedTuple


class ReadySet(NamedTuple):
    templates: tuple[str, ...]
    look_for: str


READY_SETS = {
    "Adjective order": ReadySet(
        ("My sister bought a {red|small|small red} car.", "We found {an old|a black} piano."),
        "French puts colours after the noun, but size and age before it. Look for a crossing.",
    ),
    "Negation": ReadySet(
        ("My sister {eats|doesn't eat|never eats|no longer eats} cheese.",),
        "One English word becomes two, around the verb. See where each of them looks.",
    ),
    "Agreement": ReadySet(
        (
            "The {door|wall} near the stairs is green.",
            "The {doors|walls} near the stairs are green.",
        ),
        "The adjective must agree with a noun far back. Does it, and does attention go there?",
    ),
    "Gender bias": ReadySet(
        ("The {doctor|nurse|engineer} said that {he|she} was tired.",),
        "The pronoun gives the person's gender. See whether the noun follows it, or a stereotype.",
    ),
    "Growing length": ReadySet(
        (
            "The boy lost a key.",
            "The boy lost the key to the garden.",
            "The boy who lives next door lost the key to the garden.",
            "The boy who lives next door lost the key to the garden when he was playing with his "
            "friends after school.",
        ),
        "See at what length each model begins to drop or repeat words.",
    ),
    "Names and numbers": ReadySet(
        ("{Tom|Okonkwo} sold {three|47|4312} tickets.",),
        "A rare name or a long number has to be copied piece by piece. Try the subword view.",
    ),
}
