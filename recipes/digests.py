"""Write the hashes of the shipped models' public corpora into the package."""

import os
from pathlib import Path

from seqlens.corpora.catalogue import FRENCH_SHARES, KOREAN_SHARES, load_splits
from seqlens.corpora.digests import store_digests
from seqlens.corpora.readers import ReadOptions
from seqlens.corpora.sources import open_corpus
from seqlens.corpora.splits import split_corpus

NAMED = ("tatoeba-en-fr", "tatoeba-en-ko", "jhe-en-ko", "xpersona-en-ko")
FILES = ("europarl-en-fr/*.gz", "everyday/[cdmsx]*.gz")  # neither PUD nor the word lists

if __name__ == "__main__":
    for name in NAMED:
        store_digests(name, (side for pair in load_splits(name).train for side in pair))
    for path in (p for pattern in FILES for p in Path(os.environ["SEQLENS_DATA"]).glob(pattern)):
        corpus = open_corpus([str(path)], ReadOptions(header=False, quoted=False))
        splits = split_corpus(corpus, KOREAN_SHARES if "en-ko" in path.name else FRENCH_SHARES)
        name = path.name.removesuffix(".gz") if "stylekqc" in path.name else path.name
        store_digests(name, (side for pair in splits.train for side in pair))
