"""The public corpora that seqlens knows by name: their files, credit and splits."""

import gzip
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from seqlens.errors import SeqlensError
from seqlens.text.corpus import Corpus, Pair, clean_pairs
from seqlens.text.downloads import RemoteFile, locate
from seqlens.text.splits import Shares, Splits, split_corpus


@dataclass(frozen=True)
class Entry:
    """A corpus in the direction that its splits are defined in."""

    collection: str
    languages: tuple[str, str]
    size: int  # pairs
    credit: str
    files: tuple[RemoteFile, ...]
    read: Callable[[Sequence[Path]], list[list[Pair]]]  # one list, or the makers' three splits
    shares: Shares | None = None


def _lines(content: bytes) -> list[str]:
    return content.decode("utf-8-sig").removesuffix("\n").split("\n")


def _read_anki(paths: Sequence[Path]) -> list[list[Pair]]:
    with zipfile.ZipFile(paths[0]) as archive:
        rows = [line.split("\t") for line in _lines(archive.read("fra-eng/fra.txt"))]
    return [[(row[0], row[1]) for row in rows]]


def _read_tatoeba(paths: Sequence[Path]) -> list[list[Pair]]:
    rows = [line.split("\t") for line in _lines(paths[0].read_bytes())]
    return [[(row[3], row[1]) for row in rows]]


def _read_multi30k(paths: Sequence[Path]) -> list[list[Pair]]:
    sides = [_lines(gzip.decompress(path.read_bytes())) for path in paths]
    return [list(zip(*sides[first : first + 2], strict=True)) for first in (0, 2, 4)]


_GITHUB = "https://raw.githubusercontent.com"
_MULTI30K = f"{_GITHUB}/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw"
_MULTI30K_SHA256 = {
    "train.de.gz": "726e39b2fa9eb9ffb6dc763fb35a179f80fae06ffc5d28b6ace5faa883de28a6",
    "train.en.gz": "d79cfa999dd4c51d2cb42499b6796d5a882c3a8a961923c25a898c90f8bbd56f",
    "val.de.gz": "f0cba2f995189cf5770f29a8a9a537a3ad3f51657ad873405082ff6863a5e75a",
    "val.en.gz": "14f7d25ddd868909a9213e361768460edcacdd6ab9d1e77b92560dc10c10dc28",
    "test_2016_flickr.de.gz": "9204244e408ccb38d2a55cfcd344df15005fc42a07a6e55ca6c52b6ababb8cc8",
    "test_2016_flickr.en.gz": "611d361c6334bc7246101d48097c13cf5c4413c5befc793cc629934359d532d9",
}
_ENTRIES = (
    Entry(
        collection="tatoeba",
        languages=("en", "fr"),
        size=167_130,
        credit="tatoeba.org contributors, selected by manythings.org/anki; CC BY 2.0 FR",
        files=(
            RemoteFile(
                "tatoeba-en-fr/fra-eng.zip",
                f"{_GITHUB}/modelexlab/data/adddaf33ac35572bcfeb421efec29435e7ea9332/fra-eng.zip",
                "161c93f18da3a7e6df611ed961426613260de8af06ccf8c79c977afe5135ac44",
                makers="manythings.org/anki",
            ),
        ),
        read=_read_anki,
        shares=Shares(test=1, validation=1),
    ),
    Entry(
        collection="tatoeba",
        languages=("en", "ko"),
        size=11_443,
        credit="tatoeba.org contributors; CC BY 2.0 FR",
        files=(
            RemoteFile(
                "tatoeba-en-ko/kor-eng.tsv",
                f"{_GITHUB}/PatoPatoNoMi/sinodict/9274404364fcc8df007faba4ef56c48b2433f3b1/src/"
                "dictionaries/Sentence%20pairs%20in%20Korean-English%20-%202026-05-13.tsv",
                "b218c6a4f459a62fdf643aad20a396f1327b8d8b3a619af1e3ade09824302e71",
                makers="tatoeba.org/downloads",
            ),
        ),
        read=_read_tatoeba,
        shares=Shares(test=5, validation=3),
    ),
    Entry(
        collection="multi30k",
        languages=("de", "en"),
        size=31_014,
        credit="Elliott, Frank, Sima'an and Specia 2016; for research and education",
        files=tuple(
            RemoteFile(f"multi30k/{name}", f"{_MULTI30K}/{name}", sha256)
            for name, sha256 in _MULTI30K_SHA256.items()
        ),
        read=_read_multi30k,
    ),
)
CATALOGUE = {
    "-".join((entry.collection, *languages)): entry
    for entry in _ENTRIES
    for languages in (entry.languages, entry.languages[::-1])
}


def is_present(name: str) -> bool:
    """Whether the corpus can be read without a download."""
    return all(file.find() for file in CATALOGUE[name].files)


def load_splits(name: str) -> Splits:
    """A catalogue corpus from the files on this machine. Never downloads."""
    entry, parts = _read(name)
    if entry.shares:
        pairs, _ = clean_pairs(parts[0])
        splits = split_corpus(Corpus(name, pairs, languages=entry.languages), entry.shares)
    else:
        train, validation, test = (clean_pairs(part)[0] for part in parts)
        splits = Splits(train, validation, test, entry.languages)
    return splits.flipped() if _is_flipped(name) else splits


def load_corpus(name: str) -> Corpus:
    """All pairs of a catalogue corpus, whatever their split."""
    entry, parts = _read(name)
    pairs, dropped = clean_pairs(pair for part in parts for pair in part)
    corpus = Corpus(name, pairs, dropped, entry.languages)
    return corpus.flipped() if _is_flipped(name) else corpus


def _is_flipped(name: str) -> bool:
    return not name.endswith(CATALOGUE[name].languages[1])


def _read(name: str) -> tuple[Entry, list[list[Pair]]]:
    if name not in CATALOGUE:
        raise SeqlensError(f"No corpus is named {name}. The catalogue: {', '.join(CATALOGUE)}.")
    entry = CATALOGUE[name]
    return entry, entry.read([locate(file) for file in entry.files])
