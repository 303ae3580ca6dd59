"""Make the training files that the recipes name under runs/extracts/.

They are Wiktionary's common words, each with its usual translation, and StyleKQC with final marks.
"""

import gzip
import os
import re
from collections import Counter, defaultdict
from pathlib import Path

from wordfreq import zipf_frequency

from seqlens.corpora.catalogue import FRENCH_SHARES, KOREAN_SHARES, load_splits
from seqlens.corpora.corpus import Pair
from seqlens.corpora.splits import bucket

OUT = Path("runs/extracts")
_RESERVED = {"fr": sum(FRENCH_SHARES), "ko": sum(KOREAN_SHARES)}  # Tatoeba's held-out buckets
_KNOWN, _COMMON = 2.9, 3.6  # on the Zipf scale, where 3 is once in a million words
_OBSCENE = re.compile(r"fuck|shit|cunt|whore|slut|bitch|nigg|fag|asshole|dick\b|cock\b", re.I)
_FAMILIAR = 8  # sentences; the corpora then know better than a dictionary what a word means


def write_extracts(source: str, target: str) -> None:
    """The files for one direction, of which one language is English."""
    OUT.mkdir(parents=True, exist_ok=True)
    _write(f"words.{source}-{target}.tsv", _word_pairs(source, target))
    if "ko" in (source, target):
        pairs = _read("stylekqc", "ko")
        marked = ((en, ko + ("?" if _asks(en, ko) else ".")) for en, ko in pairs)
        _write("stylekqc.en-ko.tsv", list(marked))


def _word_pairs(source: str, target: str) -> list[Pair]:
    """Each word as it stands inside a sentence; a common one also as a sentence of its own."""
    senses = defaultdict(list)
    for pair in _read("wiktionary-words", target if source == "en" else source):
        word, sense = pair if source == "en" else pair[::-1]
        if _OBSCENE.search(pair[0]):
            continue
        if re.fullmatch(r"(to )?[^\W\d]{2,}", word) and re.fullmatch(
            r"[\w'-]+( [\w'-]+){0,2}", sense
        ):
            senses[word].append(sense)
    sentences, pairs = _translations(source, target), []
    for word, choices in sorted(senses.items()):
        sense = _usual(choices, sentences[word.lower().removeprefix("to ")], target)
        if sense and (frequency := _frequency(word, sense, source)) >= _KNOWN:
            pairs.append((word, sense))
            if frequency >= _COMMON:
                pairs.append((f"{word[0].upper()}{word[1:]}.", f"{sense[0].upper()}{sense[1:]}."))
    return pairs


def _frequency(word: str, sense: str, language: str) -> float:
    """A Korean word counts as rarer than its English sense, which many such words share."""
    if language == "ko":
        return zipf_frequency(sense.removeprefix("to "), "en") - 0.8 * len(sense.split())
    return zipf_frequency(word.removeprefix("to "), language)


def _usual(choices: list[str], sentences: list[str], language: str) -> str | None:
    """The sense that the word's translated sentences hold most often, or else the commonest."""
    stems = {sense: _stem(sense, language) for sense in choices}
    seen = Counter({s: sum(bool(re.search(stems[s], x)) for x in sentences[:500]) for s in choices})
    # wordfreq needs MeCab for Korean, where the shorter word is usually the commoner.
    usual = {s: -len(s) if language == "ko" else zipf_frequency(s, language) for s in choices}
    best = max(choices, key=lambda sense: (seen[sense], " " not in sense, usual[sense]))
    if len(sentences) >= _FAMILIAR:
        return best if seen[best] >= min(len(sentences), 500) / 8 else None
    return best if language == "ko" or seen[best] or usual[best] >= _KNOWN - 0.7 else None


def _stem(sense: str, language: str) -> str:
    word = re.escape(sense.lower().removeprefix("to ").removeprefix("se "))
    if language == "ko":
        return re.sub("(?<=.)하?다$", "", word)
    return r"\b" + (re.sub("(er|ir|re|e|y)$", "", word) if len(word) > 4 else word + r"s?\b")


def _translations(source: str, target: str) -> dict[str, list[str]]:
    """For each source word, the translations of the everyday sentences that hold it."""
    found = defaultdict(list)
    for corpus in ("phrasebook", "tatoeba"):
        for left, right in load_splits(f"{corpus}-{source}-{target}").train:
            for word in set(re.findall(r"\w+", left.lower())):
                found[word].append(right.lower())
    return found


def _asks(english: str, korean: str) -> bool:
    return english.endswith("?") and not re.search(
        "(줘|주세요|바람|부탁해|마|말아|세요)요?$", korean
    )


def _read(name: str, language: str) -> list[Pair]:
    path = Path(os.environ.get("SEQLENS_DATA", "")) / "everyday" / f"{name}.en-{language}.tsv.gz"
    rows = (line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines())
    return [(en, other) for en, other in rows if bucket(en) >= _RESERVED[language]]


def _write(name: str, pairs: list[Pair]) -> None:
    (OUT / name).write_text("".join(f"{left}\t{right}\n" for left, right in pairs), "utf-8")
