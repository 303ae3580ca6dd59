"""The public corpora that seqlens knows by name: their files, credit and splits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from seqlens.corpora import phrasebook, published
from seqlens.corpora.corpus import Corpus, Pair, clean_pairs
from seqlens.corpora.downloads import RemoteFile, locate
from seqlens.corpora.splits import Shares, Splits, split_corpus
from seqlens.errors import SeqlensError


@dataclass(frozen=True)
class CatalogueEntry:
    """A corpus of the catalogue, in the direction that its splits are defined in."""

    collection: str
    languages: tuple[str, str]
    size: int  # pairs
    credit: str
    files: tuple[RemoteFile, ...]
    read: Callable[[Sequence[Path]], list[list[Pair]]]  # one list, or the makers' three splits
    shares: Shares | None = None
    trainable: bool = True  # false: it is a test set, for reporting only
    reversible: bool = True  # false: the other direction has an entry of its own

    @property
    def names(self) -> tuple[str, ...]:
        """The catalogue's names for it: one a direction, but one in all for a single language."""
        source, target = self.languages
        if source == target:
            return (f"{self.collection}-{source}",)
        both = f"{self.collection}-{source}-{target}", f"{self.collection}-{target}-{source}"
        return both if self.reversible else both[:1]


def _files(folder: str, address: str, checksums: Mapping[str, str]) -> tuple[RemoteFile, ...]:
    return tuple(
        RemoteFile(f"{folder}/{name}", f"{address}/{name}", sha256)
        for name, sha256 in checksums.items()
    )


def _phrasebook(source: str, target: str, reserved: Shares, size: int) -> CatalogueEntry:
    return CatalogueEntry(
        collection="phrasebook",
        languages=(source, target),
        size=size,
        credit="Model-written for seqlens; MIT",
        files=(),
        read=lambda _: phrasebook.read_splits(source, target, reserved),
        reversible=False,
    )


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
_JHE = (
    f"{_GITHUB}/jungyeul/korean-parallel-corpora/a1fb53dc5216f3a2d07d973456d8921ed23c88c6/"
    "korean-english-jhe"
)
_JHE_SHA256 = {
    "jhe-koen-dev.en": "ccf0c0ca7601b5cae37891ecf89c72c951ac162a20738ac894e3faf804c4c4af",
    "jhe-koen-dev.ko": "2b02238c122aac40860aebfb191cfcdb46553e6b55b447f8188e04cabe00b828",
    "jhe-koen-eval.en": "dc4c0975092f3cfd5c60e3cea24e6b2a400e4373208cd9f3ed6b0cc44c01cc3b",
    "jhe-koen-eval.ko": "531b18d6640aaf63b86753c631c8ee6d7d23c10b9f9c56cb99c9da086417cb86",
}
_XPERSONA = f"{_GITHUB}/HLTCHKUST/Xpersona/1da049a1bbf3b01548f98cc23ba75ef871416e50/dataset"
_XPERSONA_SHA256 = {
    "En_persona_test.json": "8baa09a8064a22967544f501821aa114393a59339c0559da8afa160966ba87c9",
    "Ko_persona_split_test_human_annotated.json": (
        "f7ac6bd2aec7014a28d34bb34dceed653b389ce25d21ca770e77142578dc70a6"
    ),
    "Ko_persona_split_valid_human_annotated.json": (
        "188470f863f639946bc8248a9f6aa1e589b41ec61792b88b81e7a95c72deeae0"
    ),
}
_FLORES_ENGLISH, _FLORES_FRENCH, _FLORES_KOREAN = _files(
    "flores200",
    f"{_GITHUB}/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/"
    "testsets/flores200_dataset/devtest",
    {
        "eng.devtest": "612e9fbe87997617c0fa8fa8929654a4f49b728d96738112c2b86ef6a1d78d88",
        "fra.devtest": "82f5b000db419ef9254eea7857cce82943b361090942f17ed696e3dce2944f42",
        "kor.devtest": "540972696230a56e888f1fbd04b7000135c436351f5e467f99ce67fdccd8df0f",
    },
)
FRENCH_SHARES = Shares(test=1, validation=1)
KOREAN_SHARES = Shares(test=5, validation=3)  # alike in all, so that they can be mixed
_ENTRIES = (
    CatalogueEntry(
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
        read=published.read_anki,
        shares=FRENCH_SHARES,
    ),
    CatalogueEntry(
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
        read=published.read_tatoeba,
        shares=KOREAN_SHARES,
    ),
    _phrasebook("en", "fr", FRENCH_SHARES, 20_907),
    _phrasebook("fr", "en", FRENCH_SHARES, 20_924),
    _phrasebook("en", "ko", KOREAN_SHARES, 20_014),
    _phrasebook("ko", "en", KOREAN_SHARES, 20_029),
    CatalogueEntry(
        collection="multi30k",
        languages=("de", "en"),
        size=31_014,
        credit="Elliott, Frank, Sima'an and Specia 2016; for research and education",
        files=_files("multi30k", _MULTI30K, _MULTI30K_SHA256),
        read=published.read_multi30k,
    ),
    CatalogueEntry(
        collection="jhe",
        languages=("en", "ko"),
        size=1_440,
        credit="Park, Hong and Cha 2016; CC BY-SA 3.0",
        files=_files("jhe-en-ko", _JHE, _JHE_SHA256),
        read=published.read_line_by_line,
        shares=KOREAN_SHARES,
    ),
    CatalogueEntry(
        collection="xpersona",
        languages=("en", "ko"),
        size=9_362,
        credit="Lin et al. 2021; MIT",
        files=_files("xpersona-en-ko", _XPERSONA, _XPERSONA_SHA256),
        read=published.read_xpersona,
        shares=KOREAN_SHARES,
    ),
    CatalogueEntry(
        collection="names",
        languages=("en", "ko"),
        size=71_228,
        credit="Wikidata, extracted by Merhav and Ash 2018; CC0",
        files=_files(
            "names",
            f"{_GITHUB}/steveash/NETransliteration-COLING2018/"
            "5d5f59e561ecea45a6d3602121e1049baa7a76c3/data",
            {"wd_korean": "7eaf0139fa258e429055c6fff0b7e9037927d38c5e0891dcf07162de9a267ae1"},
        ),
        read=published.read_names,
        shares=KOREAN_SHARES,
    ),
    CatalogueEntry(
        collection="chatbot",
        languages=("ko", "ko"),
        size=11_823,
        credit="Youngsook Song 2018; MIT",
        files=_files(
            "chatbot-ko",
            f"{_GITHUB}/songys/Chatbot_data/4cf20d13fc46f5037fd1c531cd566e2dd9f72974",
            {"ChatbotData.csv": "287eb129695b577321c80ad397bb3c2279164d4ca577874d129fd3db5b30afe2"},
        ),
        read=published.read_chatbot,
        shares=KOREAN_SHARES,
    ),
    *(
        CatalogueEntry(
            collection="flores",
            languages=("en", language),
            size=478,
            credit="NLLB Team 2022; CC BY-SA 4.0",
            files=(_FLORES_ENGLISH, file),
            read=published.read_flores,
            trainable=False,
        )
        for language, file in (("fr", _FLORES_FRENCH), ("ko", _FLORES_KOREAN))
    ),
)
CHATBOT = "chatbot-ko"
CATALOGUE = {name: entry for entry in _ENTRIES for name in entry.names}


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
    return splits.flipped() if is_flipped(name) else splits


def load_corpus(name: str) -> Corpus:
    """All pairs of a catalogue corpus, whatever their split."""
    entry, parts = _read(name)
    pairs, dropped = clean_pairs(pair for part in parts for pair in part)
    corpus = Corpus(name, pairs, dropped, entry.languages)
    return corpus.flipped() if is_flipped(name) else corpus


def is_flipped(name: str) -> bool:
    """Whether the corpus's splits are defined by what is its target side under this name."""
    return not name.endswith(CATALOGUE[name].languages[1])


def _read(name: str) -> tuple[CatalogueEntry, list[list[Pair]]]:
    if name not in CATALOGUE:
        raise SeqlensError(f"No corpus is named {name}. The catalogue: {', '.join(CATALOGUE)}.")
    entry = CATALOGUE[name]
    return entry, entry.read([locate(file) for file in entry.files])
