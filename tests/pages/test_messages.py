"""An error carries its field as data. A page gives it a widget's label, and a command a flag."""

import pickle

import pytest

from seqlens.cli.messages import with_flags
from seqlens.corpora.readers import ReadOptions, preview, read_corpus
from seqlens.errors import FieldError, SeqlensError
from seqlens.training.recipe import Budget
from ui.widgets.wording import in_page_words

AMBIGUOUS = [
    (b"Water\nFire\n", "(--separator).", "(“Separator”)."),
    (b'a,b\n"c" d,e\n', "(--no-quoted).", "(“Quoted cells”)."),
    (
        b"en\tfr\tde\nWater\tEau\tWasser\n",
        "(--source-column, --target-column).",
        "(“Source column”, “Target column”).",
    ),
]


@pytest.mark.parametrize(("content", "flag", "label"), AMBIGUOUS)
def test_advice_names_a_flag_or_a_widget(tmp_path, content, flag, label):
    path = tmp_path / "pairs.csv"
    path.write_bytes(content)
    options = ReadOptions(separator="comma", quoted=True) if b'"' in content else None
    with pytest.raises(SeqlensError) as refusal:
        read_corpus([path], options)
    for message in (refusal.value, preview([path], options).problem):
        assert "--" not in str(message)
        for copy in (message, pickle.loads(pickle.dumps(message))):
            assert with_flags(copy).endswith(flag)
            assert in_page_words(copy).endswith(label)


def test_a_refused_value_knows_its_field():
    with pytest.raises(FieldError) as refusal:
        Budget(epochs=-1)
    assert refusal.value.field == "epochs"
    assert with_flags(refusal.value) == "epochs cannot be -1: it must be above 0."
    assert in_page_words(refusal.value) == "Epochs cannot be -1: it must be above 0."


def test_a_users_own_words_are_never_rewritten():
    for text in ("seed cannot be wet: it must dry", "notes (--header).tsv is empty."):
        assert in_page_words(text) == in_page_words(SeqlensError(text)) == text
