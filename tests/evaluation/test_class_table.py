"""A class's outputs, ranked."""

import pytest
import sacrebleu

from seqlens.errors import SeqlensError
from seqlens.evaluation.ranking import ranked_rows
from seqlens.evaluation.scoring import evaluate
from seqlens.evaluation.submissions import read_submissions
from seqlens.evaluation.testsets import sample_set


def test_a_class_is_ranked_by_folder_and_a_bad_file_costs_no_other(tmp_path):
    data, paths, wanted = sample_set(("en", "fr")), [], {}
    for number in range(12):
        lines = [e.references[0] if i > number else "non" for i, e in enumerate(data.examples)]
        paths.append(tmp_path / f"student{number}" / "out.txt")
        paths[-1].parent.mkdir()
        paths[-1].write_text("\n".join(lines[: 3 if number == 4 else None]), "utf-8")
        wanted[f"student{number}/out.txt"] = lines
    report = evaluate([], data, submissions=read_submissions(paths[::-1], data)).report
    rows = ranked_rows(report)
    assert [row[1] for row in rows] == [name for name in wanted if "4" not in name]
    assert any(note.startswith("Left out: student4/out.txt") for note in report.notes)
    most = max(len(e.references) for e in data.examples)
    streams = [[(*e.references, *[None] * most)[i] for e in data.examples] for i in range(most)]
    assert rows[0][2] == f"{sacrebleu.corpus_bleu(wanted[rows[0][1]], streams).score:.2f}"
    with pytest.raises(SeqlensError, match="200 files of hypotheses at most"):
        read_submissions(paths * 17, data)
