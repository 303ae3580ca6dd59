"""A small English to French grammar, with adjective order and agreement.

sentence = phrase verb phrase "."
phrase   = determiner [quality] [colour] noun  ->  determiner [quality] noun [colour]
"""

import re
from random import Random
from typing import NamedTuple

from seqlens.corpora.tasks.alignment import Alignment, Piece, Span, assemble, spaced

# English singular and plural, French singular and plural, gender. Every French noun and quality
# starts with a consonant, so nothing is elided.
_ANIMALS = (
    ("cat", "cats", "chat", "chats", "m"),
    ("dog", "dogs", "chien", "chiens", "m"),
    ("horse", "horses", "cheval", "chevaux", "m"),
    ("rabbit", "rabbits", "lapin", "lapins", "m"),
    ("duck", "ducks", "canard", "canards", "m"),
    ("wolf", "wolves", "loup", "loups", "m"),
    ("cow", "cows", "vache", "vaches", "f"),
    ("goat", "goats", "chèvre", "chèvres", "f"),
    ("mouse", "mice", "souris", "souris", "f"),
    ("hen", "hens", "poule", "poules", "f"),
    ("turtle", "turtles", "tortue", "tortues", "f"),
    ("frog", "frogs", "grenouille", "grenouilles", "f"),
)
_THINGS = (
    ("book", "books", "livre", "livres", "m"),
    ("boat", "boats", "bateau", "bateaux", "m"),
    ("hat", "hats", "chapeau", "chapeaux", "m"),
    ("bag", "bags", "sac", "sacs", "m"),
    ("house", "houses", "maison", "maisons", "f"),
    ("car", "cars", "voiture", "voitures", "f"),
    ("flower", "flowers", "fleur", "fleurs", "f"),
    ("chair", "chairs", "chaise", "chaises", "f"),
)
# Masculine, feminine, masculine plural, feminine plural; empty where English has no such form.
_DETERMINERS = {
    "the": ("le", "la", "les", "les"),
    "my": ("mon", "ma", "mes", "mes"),
    "a": ("un", "une", "", ""),
    "an": ("un", "une", "", ""),
    "this": ("ce", "cette", "", ""),
    "these": ("", "", "ces", "ces"),
    "two": ("", "", "deux", "deux"),
    "three": ("", "", "trois", "trois"),
}
_QUALITIES = {
    "small": ("petit", "petite", "petits", "petites"),
    "big": ("gros", "grosse", "gros", "grosses"),
    "pretty": ("joli", "jolie", "jolis", "jolies"),
    "old": ("vieux", "vieille", "vieux", "vieilles"),
    "beautiful": ("beau", "belle", "beaux", "belles"),
}
_COLOURS = {
    "black": ("noir", "noire", "noirs", "noires"),
    "white": ("blanc", "blanche", "blancs", "blanches"),
    "green": ("vert", "verte", "verts", "vertes"),
    "blue": ("bleu", "bleue", "bleus", "bleues"),
    "grey": ("gris", "grise", "gris", "grises"),
    "red": ("rouge", "rouge", "rouges", "rouges"),
    "yellow": ("jaune", "jaune", "jaunes", "jaunes"),
}
# For a singular subject, then a plural one.
_VERBS = (
    {"sees": "voit", "finds": "trouve", "follows": "suit", "watches": "regarde", "likes": "aime"},
    {
        "see": "voient",
        "find": "trouvent",
        "follow": "suivent",
        "watch": "regardent",
        "like": "aiment",
    },
)


class _Noun(NamedTuple):
    french: str
    plural: bool
    feminine: bool

    @property
    def form(self) -> int:
        return 2 * self.plural + self.feminine


_NOUNS = {
    entry[plural]: _Noun(entry[2 + plural], plural, entry[4] == "f")
    for entry in _ANIMALS + _THINGS
    for plural in (False, True)
}
_Word = tuple[str, Span]


def draw(random: Random) -> str:
    subject = _draw_phrase(random, random.choice(_ANIMALS)[:2])
    verb = random.choice(list(_VERBS[_NOUNS[subject[-1]].plural]))
    thing = _draw_phrase(random, random.choice(_ANIMALS + _THINGS)[:2])
    return " ".join([*subject, verb, *thing]).capitalize() + "."


def _draw_phrase(random: Random, nouns: tuple[str, str]) -> list[str]:
    noun = random.choice(nouns)
    words = [random.choice(list(kind)) for kind in (_QUALITIES, _COLOURS) if random.random() < 0.6]
    words.append(noun)
    unfit = "a" if words[0][0] in "aeiou" else "an"
    form = _NOUNS[noun].form
    determiners = [word for word, forms in _DETERMINERS.items() if forms[form] and word != unfit]
    return [random.choice(determiners), *words]


def solve(source: str) -> Alignment | None:
    if not re.fullmatch(r"[A-Za-z ]+\.?", source):
        return None
    words = [(match[0].lower(), match.span()) for match in re.finditer("[A-Za-z]+", source)]
    head = next((i for i, (word, _) in enumerate(words) if word in _NOUNS), len(words))
    subject, thing = _phrase(words[: head + 1]), _phrase(words[head + 2 :])
    if not subject or not thing:
        return None
    verb, span = words[head + 1]
    french = _VERBS[_NOUNS[words[head][0]].plural].get(verb)
    if french is None:
        return None
    if source[0].isupper():
        subject[0] = subject[0][0].capitalize(), subject[0][1]
    pieces = spaced([*subject, (french, span), *thing])
    if source.endswith("."):
        pieces.append((".", (len(source) - 1, len(source))))
    return assemble(source, pieces)


def _phrase(words: list[_Word]) -> list[Piece] | None:
    if len(words) < 2 or words[-1][0] not in _NOUNS:
        return None
    *rest, (english, noun_span) = words
    noun = _NOUNS[english]

    def take(kind: dict[str, tuple[str, str, str, str]]) -> list[Piece]:
        if not rest or rest[0][0] not in kind or not kind[rest[0][0]][noun.form]:
            return []
        word, span = rest.pop(0)
        return [(kind[word][noun.form], span)]

    determiner, quality, colour = take(_DETERMINERS), take(_QUALITIES), take(_COLOURS)
    if rest or not determiner:
        return None
    return [*determiner, *quality, (noun.french, noun_span), *colour]
