"""Each slide's answer against an independent calculation, and its sentences on any input."""

import json
import math
import random
import re
import subprocess
import sys
from functools import cache
from statistics import fmean

import pytest
import sacrebleu

import seqlens
from seqlens.analysis.probes import compare_forcing
from seqlens.analysis.unrolling import unroll
from seqlens.corpora.splits import Example
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.lecture.deck import LANGUAGES, Lecture
from seqlens.lecture.english import word_glosses
from seqlens.lecture.gradients import gradient_sizes
from seqlens.lecture.script import read_script
from seqlens.runs.overlap import trained_rows
from seqlens.search.settings import SearchSettings, Steering
from seqlens.study.measurements import load_study, results_of

load = cache(seqlens.load)
LECTURE = Lecture(load=load)
EVERY = [(name, lang) for lang in LANGUAGES for name in LECTURE.names]
RELEASED_NAMES = (
    *("Encoder and decoder", "Context vector", "Teacher forcing", "The bottleneck", "Attention"),
    *("Query, key, value", "Luong and Bahdanau", "Greedy and beam", "Length normalisation", "BLEU"),
)
CARELESS = [
    "Go",
    "?",
    "the the the",
    "🦊 *a* <b> {word}",
    "고양이가 잔다",
    "tom likes tea. ok",
    "3.14",
]


def text_of(name, lang="en"):
    return read_script(lang).slides[name]


def panels(slide, kind, frame=-1):
    return [
        panel for row in slide["frames"][frame]["rows"] for panel in row if panel["kind"] == kind
    ]


def chosen(slide):
    return slide["choices"][slide["right"]]


def test_the_slides_keep_the_names_that_links_use_and_bleu_comes_before_its_use():
    assert set(RELEASED_NAMES) < set(LECTURE.names)
    using = [name for name in LECTURE.names if "BLEU" in str(text_of(name))]
    assert using[0] == "BLEU"


@pytest.mark.parametrize(("name", "lang"), EVERY)
def test_a_slide_is_whole_for_any_sentence_and_opens_only_the_models_that_it_names(name, lang):
    opened = set()
    lecture = Lecture(load=lambda model: opened.add(model) or load(model))
    words = "we never saw his old cat in Boston , 12 don't xyzzy".split()  # noqa: SIM905
    rng = random.Random(f"{name} {lang}")
    shuffled = " ".join(rng.choices(words, k=rng.randint(2, 12)))
    for sentence in ("", shuffled, *CARELESS):
        slide = lecture.slide(name, lang, sentence)
        json.dumps(slide, allow_nan=False)
        captions = [frame["caption"] for frame in slide["frames"]]
        prose = " ".join([slide["question"], slide["answer"], *captions])
        assert not re.search(
            r"“”|\b1 (words|tokens|different)|\{\w+[|}]", prose.replace("{word}", "")
        )
        assert slide["frames"][0]["rows"] != slide["frames"][-1]["rows"], "the figure must change"
        assert len(set(slide["choices"])) == len(slide["choices"]) > slide["right"]
        wrong = [v for i, v in enumerate(slide["verdicts"]) if i != slide["right"]]
        assert all(chosen(slide) in verdict for verdict in wrong)
        if lang == "ko":
            assert all(re.search("[가-힣]", line) for line in (slide["question"], *captions))
    assert opened <= set(lecture.models(name, lang))


@pytest.mark.parametrize(
    ("name", "english", "korean"),
    [
        ("Subwords", "Three or more", "세 개 이상"),
        ("Word vectors", "summer", "Friday"),
        ("Context vector", "Just as many", "똑같다"),
        ("Teacher forcing", "It more than doubles", "두 배를 넘는다"),
        ("BLEU", "Over 60", "60점 초과"),
        ("Vanishing gradients", "Under 1%", "1% 미만"),
        ("The bottleneck", "It loses over half", "절반 넘게 떨어진다"),
        ("Attention", "car", "yesterday"),
        ("Query, key, value", "lapin (rabbit)", "고양이를"),
        ("Luong and Bahdanau", "Under 2", "2점 미만"),
        ("Self-attention", "a", "a"),
        ("Greedy and beam", "Yes", "찾는다"),
        ("Length normalisation", "A longer one", "더 긴 번역"),
        ("Sampling", "Over twice as many", "두 배를 넘는다"),
    ],
)
def test_each_example_shows_its_slides_finding(name, english, korean):
    assert [chosen(LECTURE.slide(name, lang)) for lang in LANGUAGES] == [english, korean]


@pytest.mark.parametrize("model", ["en-fr", "en-ko", "fr-en"])
def test_no_example_was_trained_on(model):
    texts = [text_of(*each) for each in EVERY if model in LECTURE.models(*each)]
    sentences = sorted({t["example"] for t in texts if bool(t["meaning"]) == (model == "fr-en")})
    data = EvaluationSet("examples", "all", [Example(text, ("",)) for text in sentences])
    assert sentences
    assert [sentences[row] for row in trained_rows([model], data)] == []


@pytest.mark.parametrize("name", ["study/plain-rnn", "study/no-attention"])
def test_the_gradients_are_those_of_torchs_backward_pass(name):
    model = load(name)
    trace = model.translate(text_of("Vanishing gradients")["example"], beam=1)
    by_torch = [cell.gradients[0] for cell in unroll(model.model, trace).encoder[0][0]]
    found = gradient_sizes(model.model, trace.source_ids, trace.best.ids[0])
    assert found == pytest.approx(by_torch, rel=2e-3)


def test_the_losses_are_those_of_training():
    text, slide = text_of("Teacher forcing"), LECTURE.slide("Teacher forcing")
    by_torch = compare_forcing(load("study/no-attention"), text["example"], text["reference"], 1)
    for frame, steps in enumerate((by_torch.forced, by_torch.free)):
        drawn = [
            float(cell["text"]) for cell in panels(slide, "table", frame)[0]["rows"][-1]["cells"]
        ]
        assert drawn == pytest.approx([step.loss for step in steps], abs=0.051)
        assert f"{fmean(step.loss for step in steps):.2f}" in slide["answer"]


def test_bleu_is_sacrebleus():
    score = sacrebleu.sentence_bleu("We do like green tea.", ["We do not like green tea."]).score
    assert (
        f"It scores {score:.0f}."
        in LECTURE.slide("BLEU", "en", "we do not like green tea")["answer"]
    )


def test_the_studys_figures_are_the_means_of_its_seeds():
    study = load_study()
    seeds = results_of(study.runs("bottleneck")["no-attention"])
    curve = panels(LECTURE.slide("The bottleneck"), "curves")[0]["curves"][0]["heights"]
    assert curve == pytest.approx(
        [fmean(s.by_length[i].bleu for s in seeds) / 100 for i in range(5)]
    )
    means = [fmean(s.bleu.value for s in results_of(study.runs()[n])) for n in ("dot", "additive")]
    notes = [each["note"] for each in panels(LECTURE.slide("Luong and Bahdanau"), "heatmap")]
    assert notes[::2] == [f"BLEU {mean:.1f}" for mean in means]


def test_moving_the_attention_writes_what_the_linked_what_if_writes():
    slide, model = LECTURE.slide("Query, key, value"), load("en-fr")
    query = slide["link"]["query"]
    step, place = map(int, query["whatif"].split("-")[1:])
    prefix = model.translate(query["text"], beam=1).best.ids[: step - 1]
    moved = model.search(
        query["text"], SearchSettings(beam=1), Steering(prefix=prefix, look_at=(place,))
    )
    assert moved.best.tokens[step - 1] == "▁lapin"


def test_the_marked_path_of_each_tree_has_the_probability_of_a_forced_decoding():
    slide = LECTURE.slide("Greedy and beam", "en", "We saw a big bird.")
    for frame in (0, -1):
        steps = panels(slide, "tree", frame)[0]["steps"]
        path = [node for step in steps for node in step if node["tone"] == "good"]
        text = " ".join(node["text"] for node in path[:-1]).replace(" ·", "").replace(" .", ".")
        forced = load("en-fr").score("We saw a big bird.", text).best
        assert float(path[-1]["note"]) == pytest.approx(math.exp(forced.logprob), rel=0.05)


def test_each_french_word_is_glossed_in_its_context():
    tokens = load("en-fr").encode_target("Elle a acheté une voiture rouge.").tokens
    assert word_glosses(load("fr-en"), tokens) == ["She", "", "bought", "a", "car", "red", "", ""]


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ("It rains. It pours.", "Only your first sentence"),
        ("tom likes tea", "reads it as “Tom likes tea.”"),
        ("Il pleut beaucoup dans cette ville.", "does not look like English"),
        ("비가 와요.", "does not look like English"),
    ],
)
def test_a_slide_says_what_it_made_of_the_sentence(typed, note):
    assert note in " ".join(LECTURE.slide("Attention", "en", typed)["notes"])


@pytest.mark.parametrize("sentence", ["cat " * 61, "a" * 10**6])
def test_an_overlong_sentence_is_refused_in_the_slides_language(sentence):
    with pytest.raises(seqlens.SeqlensError, match="토큰 60개"):
        LECTURE.slide("Attention", "ko", sentence)


def test_the_lecture_needs_no_torch():
    code = """import sys
sys.modules["torch"] = None
from seqlens.lecture.deck import Lecture
lecture = Lecture()
print(sum(bool(lecture.slide(name)["answer"]) for name in lecture.names))"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert int(done.stdout) == len(LECTURE.names)
