"""What the BLEU worksheet's views (bleu*.js) draw."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from seqlens.figures.tables import to_csv
from seqlens.metrics import worksheet_matching as matching
from seqlens.metrics.worksheet import (
    ORDERS,
    BleuBreakdown,
    Worksheet,
    brevity_penalty,
    build_worksheet,
    explain,
)
from seqlens.metrics.worksheet_matching import Tokens
from seqlens.text.scripts import main_script

STAGES = ("position", "words", "ngrams", "clipping", "brevity", "score", "corpus")
_SHUFFLES = 8
_FILLERS = {"Hangul": "음", "Chinese": "嗯", "Japanese": "え"}


def headline_data(sheet: Worksheet, row: int = 0) -> dict[str, Any]:
    """What bleu_headline.js draws: one sentence's score as a formula."""
    corpus = sheet.corpus.score if len(sheet) > 1 else None
    return {"working": _working(sheet.sentence(row)), "corpus": corpus, "line": row + 1}


def worksheet_data(
    sheet: Worksheet, row: int = 0, stages: Sequence[str] = STAGES
) -> dict[str, Any]:
    """What bleu.js draws: these stages, on one sentence of the worksheet."""
    candidate, references = _tokens(sheet, row)
    nearest = references[matching.nearest_reference(candidate, references)]
    working = sheet.sentence(row)
    lengths = range(max(len(candidate) + 1, 3 * working.reference_length // 2, 3) + 1)
    return {
        "stages": list(stages),
        "unit": "character" if sheet.settings.tokenizer == "char" else "word",
        "candidate": candidate,
        "references": references,
        "nearest": references.index(nearest),
        "working": _working(working),
        "chrfSignature": sheet.statistics.signature("chrf"),
        "filler": _FILLERS.get(main_script("".join(nearest)) or "", "um"),
        "words": _words(candidate, nearest),
        "shuffles": list(_shuffles(sheet, nearest)) if "words" in stages else [],
        "orders": [_order(candidate, references, n) for n in ORDERS],
        "favourite": _commonest_token(references),
        "penalties": [brevity_penalty(c, working.reference_length) for c in lengths],
        "corpus": _corpus(sheet) if "corpus" in stages else None,
        "csv": to_csv(_records(sheet)),
    }


def _tokens(sheet: Worksheet, row: int) -> tuple[list[str], list[list[str]]]:
    return sheet.tokens(sheet.candidates[row]), [sheet.tokens(r) for r in sheet.references[row]]


def _working(working: BleuBreakdown) -> dict[str, Any]:
    precisions = [{**p._asdict(), "value": p.value} for p in working.precisions]
    return asdict(working) | {"precisions": precisions, "mean": working.geometric_mean}


def _words(candidate: Tokens, reference: Tokens) -> dict[str, Any]:
    return {
        **matching.word_overlap(candidate, reference)._asdict(),
        "candidate": matching.reference_fates(candidate, reference, 1),
        "reference": matching.reference_fates(reference, candidate, 1),
    }


def _shuffles(sheet: Worksheet, reference: Tokens) -> Iterator[dict[str, Any]]:
    as_tokens = sheet.settings.replace(tokenizer="none")
    for order in matching.shuffles(len(reference), _SHUFFLES):
        shuffled = [reference[i] for i in order]
        scored = build_worksheet([" ".join(shuffled)], [[" ".join(reference)]], as_tokens)
        overlap = matching.word_overlap(shuffled, reference)._asdict()
        yield {"order": order, "bleu": scored.sentence_scores[0], **overlap}


def _order(candidate: Tokens, references: Sequence[Tokens], n: int) -> dict[str, Any]:
    return {
        "n": n,
        "candidate": matching.candidate_fates(candidate, references, n),
        "references": [matching.reference_fates(r, candidate, n) for r in references],
        "tallies": [
            {"text": " ".join(gram), "written": written, "allowed": allowed}
            for gram, written, allowed in matching.tallies(candidate, references, n)
        ],
    }


def _commonest_token(references: Sequence[Tokens]) -> dict[str, Any]:
    """The token that a cheat would repeat: the one that a reference has most."""
    counts = [pair for reference in references for pair in Counter(reference).items()]
    word, allowed = max(counts, key=lambda pair: (pair[0].isalnum(), pair[1]), default=("", 0))
    return {"word": word, "allowed": allowed}


def _corpus(sheet: Worksheet) -> dict[str, Any]:
    rows = []
    for row in range(len(sheet)):
        candidate, references = _tokens(sheet, row)
        fates = matching.candidate_fates(candidate, references, 1)
        texts = {"tokens": candidate, "reference": " | ".join(sheet.references[row])}
        rows.append({**texts, "fates": fates, **_working(sheet.sentence(row))})
    total = _working(sheet.corpus)
    return {
        "rows": rows,
        "total": total,
        "mean": sheet.mean_sentence_score,
        "notes": explain(sheet.corpus),
    }


def _records(sheet: Worksheet) -> Iterator[list[object]]:
    counted = [f"{n}-gram {name}" for name in ("matches", "total") for n in ORDERS]
    yield ["line", "candidate", *counted, "c", "r", "brevity penalty", "BLEU", "chrF", "signature"]
    rows = [(row + 1, text, sheet.sentence(row)) for row, text in enumerate(sheet.candidates)]
    for line, text, w in [*rows, ("corpus", "", sheet.corpus)]:
        scores = [round(value, 4) for value in (w.brevity_penalty, w.score, w.chrf)]
        lengths = w.candidate_length, w.reference_length
        yield [line, text, *w.counts, *w.totals, *lengths, *scores, w.signature]
