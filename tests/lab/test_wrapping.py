"""Users' own models in the search, the commands and the doctor."""

import json
import os
from itertools import product
from pathlib import Path

import pytest
import torch

import seqlens
from seqlens.analysis.diagnosis import diagnose
from seqlens.errors import SeqlensError
from seqlens.figures.beam.player import player_html
from seqlens.lab.museum import exhibits
from seqlens.model.wrapped.python_files import OFFERED
from seqlens.search.settings import SearchSettings, Steering
from tests.pages.test_views import open_page, text_of

EXAMPLES = Path(__file__).parents[2] / "examples"
SOURCE, TARGET = ["a", "<pad>", "b", "</s>", "<unk>", "."], ["x", "</s>", "y", "<s>", "<pad>"]
FILE = """
import seqlens, torch
print("loading")
def forward(source, inputs):
    wanted = torch.where(inputs == 0, {token}, 1)
    return 9.0 * torch.nn.functional.one_hot(wanted, 4)
translator = seqlens.wrap(forward, ["<unk>", "is", "it"], ["<s>", "</s>", "yes", "no"])
"""


class Tiny(torch.nn.Module):
    """Untrained, and it does not mask its padding."""

    def __init__(self, source=6, target=5):
        super().__init__()
        torch.manual_seed(0)
        self.source, self.target = torch.nn.Embedding(source, 8), torch.nn.Embedding(target, 8)
        self.dropout, self.output = torch.nn.Dropout(0.5), torch.nn.Linear(8, target)

    def forward(self, source, inputs):
        h, s = self.source(source), self.target(inputs).cumsum(1).tanh()
        attention = (s @ h.mT).softmax(-1)
        return self.output(self.dropout(s + attention @ h)), attention


def test_a_wide_beam_finds_what_brute_force_does_with_dropout_off_and_her_mode_kept():
    module, settings = Tiny(), SearchSettings(beam=20, max_steps=3, length_norm="none")
    trace = seqlens.wrap(module, SOURCE, TARGET).search("b a.", settings)
    assert (trace.source_ids, module.dropout.training) == ((2, 0, 5, 3), True)
    wanted = {}
    for ids in ((*words, 1) for n in range(3) for words in product((0, 2), repeat=n)):
        logits, _ = module.eval()(torch.tensor([trace.source_ids]), torch.tensor([[3, *ids[:-1]]]))
        wanted[ids] = logits[0].log_softmax(-1)[range(len(ids)), list(ids)].sum().item()
    assert {h.ids: h.logprob for h in trace.hypotheses} == pytest.approx(wanted, abs=1e-5)


def test_a_batch_equals_one_by_one_and_the_views_work():
    translator, texts = seqlens.wrap(Tiny(), SOURCE, TARGET), ["a b a", "b", "b b zebra"]
    together = [trace.best.logprob for trace in translator.translate_all(texts)]
    alone = [translator.translate(text) for text in texts]
    assert together == pytest.approx([trace.best.logprob for trace in alone], abs=1e-5)
    assert alone[2].unfamiliar == (2,)
    assert diagnose(translator, alone[0], "y y y x").verdict.endswith("error")
    assert "<html" in player_html(alone[0])
    with pytest.raises(SeqlensError, match="cannot move"):
        translator.search("a", SearchSettings(), Steering(look_at=(0,)))


@pytest.mark.parametrize(
    ("vocabulary", "text", "tokens"),
    [
        (["a", "b"], "b", ("▁b",)),
        ({"EOS": 1, "a": 0}, "a a", ("▁a", "▁a", "</s>")),
        (["a", " ", "b"], "ab a", ("a", "b", "▁", "a")),
        (["▁a", "bc", "b", "EOS"], "abc", ("▁a", "bc", "</s>")),
    ],
)
def test_vocabularies_of_words_characters_and_subwords(vocabulary, text, tokens):
    translator = seqlens.wrap(Tiny(), vocabulary, [*"xyz", "EOS", "SOS"], start="SOS", end="EOS")
    trace = translator.translate(text)
    assert (trace.source_tokens, len(trace.best.attention[0])) == (tokens, len(tokens))
    with pytest.raises(SeqlensError, match="no unknown token"):
        translator.translate("q")


def test_a_twin_with_its_sentencepiece_files_translates_as_its_model(first_en_fr):
    twin, folder = first_en_fr.model.twin, Path(first_en_fr.name)
    files = folder / "source.model", str(folder / "target.model")
    wrapped = seqlens.wrap(lambda s, i: twin.logits(twin.features(s, i)), *files)
    hers, own = (model.translate("The door is green.").best for model in (wrapped, first_en_fr))
    assert (hers.text, hers.logprob) == (own.text, pytest.approx(own.logprob, abs=1e-3))


@pytest.mark.parametrize(
    ("forward", "message"),
    [
        (lambda s, i: Tiny()(s, i)[0].transpose(0, 1), r"\(2, 3, 5\), but \(3, 2, 5\) came"),
        (lambda s, i: (Tiny()(s, i)[0], s), r"\(batch, T, S\) = \(2, 3, 5\), but \(2, 5\) came"),
        (lambda s, i: {}, "but a dict came"),
        (lambda s, i: s @ i, r"In test_wrapping\.py, line \d+: RuntimeError"),
    ],
)
def test_a_wrong_shape_or_a_failure_is_named(forward, message):
    with pytest.raises(SeqlensError, match=message):
        seqlens.wrap(forward, SOURCE, TARGET)


def test_load_points_to_wrap():
    with pytest.raises(SeqlensError, match=r"seqlens\.wrap"):
        seqlens.load(Tiny())


def test_the_doctor_reports_dropout_left_on_and_unmasked_padding():
    findings = seqlens.check(seqlens.wrap(Tiny(), SOURCE, TARGET))
    assert [finding.name for finding in findings] == ["dropout", "padding"]
    assert "model.eval()" in str(findings[0])
    assert "<table>" in findings._repr_html_()


@pytest.mark.parametrize("name", [exhibits.MENDED, *exhibits.BUGS])
def test_the_doctor_finds_an_exhibits_bug_and_no_other_and_its_symptoms_show(name):
    is_mended, sentence = name == exhibits.MENDED, "Two old grey horses follow my green car."
    assert [f.name for f in seqlens.check(exhibits.exhibit(name))] == [name] * (not is_mended)
    traces = exhibits.symptoms(name, sentence)[:3]
    right = "Deux vieux chevaux gris suivent ma voiture verte ."
    spread = max(t.best.logprob for t in traces) - min(t.best.logprob for t in traces)
    assert ({trace.text for trace in traces} == {right} and spread < 0.002) == is_mended


@pytest.mark.parametrize("name", ["en-fr", "en-fr-transformer", "study/no-attention"])
def test_a_shipped_model_is_sound(name):
    assert seqlens.check(seqlens.load(name)) == []


@pytest.mark.parametrize("example", ["gru_attention", "lstm_input_feeding"])
def test_an_example_learns_and_is_sound(example):
    translator = seqlens.load(f"py:{EXAMPLES / example}.py:translator")
    assert "chien voit" in translator.translate("A dog sees my cat.").text
    assert seqlens.check(translator) == []


def test_the_commands_take_a_file(cli, tmp_path):
    (tmp_path / "mine.py").write_text(FILE.format(token=2))
    (tmp_path / "test.tsv").write_text("is it\tyes\nis it not\tno\n")
    name = f"py:{tmp_path / 'mine.py'}:translator"
    scored = cli("evaluate", tmp_path / "test.tsv", "--no-header", "-m", name, "--json")
    assert json.loads(scored.stdout)["systems"][0]["exact"] == 50
    checked = cli("check", name, "--json")
    assert ([f["name"] for f in json.loads(checked.stdout)], checked.returncode) == (["source"], 1)


@pytest.mark.parametrize(
    ("code", "variable", "message"),
    [("x = (", "x", "line 1: SyntaxError"), ("x = 1", "y", "defines no y"), ("x = 1", "x", "wrap")],
)
def test_a_bad_file_says_why(tmp_path, code, variable, message):
    (tmp_path / "mine.py").write_text(code)
    with pytest.raises(SeqlensError, match=message):
        seqlens.load(f"py:{tmp_path / 'mine.py'}:{variable}")


def test_a_page_runs_only_what_the_command_named_and_reloads_it(tmp_path, monkeypatch):
    file, mark = tmp_path / "mine.py", tmp_path / "ran"
    file.write_text(f"open({str(mark)!r}, 'w')\n" + FILE.format(token=2))
    name = f"py:{file}:translator"
    for route, field in (("translate", "model"), ("compare", "models"), ("network", "net")):
        open_page(route, **{field: name})
    assert not mark.exists()

    from ui.server.models import get_translator

    monkeypatch.setenv(OFFERED, json.dumps([name]))
    for route in ("translate", "beam_search", "evaluate", "network"):
        assert "seqlens-message error" not in text_of(open_page(route, model=name, text="is it"))
    assert get_translator(name).translate("is it").text == "yes"
    file.write_text(FILE.format(token=3))
    os.utime(file, (1, 1))
    assert get_translator(name).translate("is it").text == "no"
