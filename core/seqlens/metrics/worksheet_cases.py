"""Model-written examples that each show one thing about BLEU."""

from typing import NamedTuple


class Case(NamedTuple):
    candidates: str  # a line for each sentence
    references: tuple[str, ...]  # each with a line for each sentence
    stage: str  # that shows it best
    point: str = ""


_LETTER = "Last week we sent the letter to Maria from our office"

CASES = {
    "The cat": Case(
        "the cat is sleeping on the rug near the door",
        ("the old cat is sleeping on the mat near my door",),
        "ngrams",
    ),
    "the the the": Case(
        "the the the the the the the",
        ("the cat is on the mat", "there is a cat on the mat"),
        "clipping",
        "Every word is in a reference, yet only two count: no one reference has more.",
    ),
    "Too short": Case(
        "the train to Lyon leaves",
        ("the train to Lyon leaves from the other platform tonight",),
        "brevity",
        "Every n-gram is right, so all four precisions are perfect. Only the penalty objects.",
    ),
    "Dropped “not”": Case(
        "The doctor said that you should take these pills with wine",
        ("The doctor said that you should not take these pills with wine",),
        "ngrams",
        "The meaning is reversed, and the score stays high: to BLEU, “not” is one word like any.",
    ),
    "Article or name": Case(
        f"{_LETTER.replace('the', 'a')}\n{_LETTER.replace('Maria', 'Peter')}",
        (f"{_LETTER}\n{_LETTER}",),
        "corpus",
        "A harmless article and the wrong person cost exactly the same.",
    ),
    "Paraphrase": Case(
        "Because it was pouring, they called the game off",
        ("The match was cancelled due to heavy rain",),
        "ngrams",
        "A good translation in other words scores next to nothing. Add a second reference like it.",
    ),
    "Corpus": Case(
        "Thank you\nGood night\nThe council will meet on Monday for talking about a new bridge",
        ("Thank you\nGood night\nThe council will meet next Monday to discuss the new bridge",),
        "corpus",
        "Two easy lines lift the mean, but most of the n-grams are in the long one.",
    ),
    "Korean": Case(
        "나는 어제 학교에 갔어요",
        ("저는 어제 학교에 갔습니다",),
        "ngrams",
        "Korean joins endings to words, so it is scored by characters. Try 13a under Scoring.",
    ),
}
FIRST_CASE = CASES["The cat"]
