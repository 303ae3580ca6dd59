"""The example sentences still show what their labels promise."""

from collections import Counter

import pytest

import seqlens
from seqlens.corpora.splits import Example
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.figures.attention.alignment import attention_grid
from seqlens.runs.overlap import trained_rows
from tests.pages.test_views import open_page
from ui.examples import BEAM_EXAMPLES, CLASSICS, EXAMPLES, SAMPLING_EXAMPLES


@pytest.mark.parametrize(
    ("model", "label", "written", "looked_at"),
    [
        ("en-fr", "Adjective swap", "voiture rouge", "car red"),
        ("en-fr", "One word, several", "pommes de terre", "potatoes potatoes potatoes"),
        ("en-fr", "Negation", "jamais", "never"),
        ("fr-en", "Adjective swap", "red car", "rouge voiture"),
        ("fr-en", "Several words, one", "potatoes", "pommes"),
        ("fr-en", "A failure", "rabbit", "lapin"),
        ("ko-en", "Verb last", "drank milk", "마셨다 우유를"),
        ("en-ko", "Verb last", "어제 먹었어요", "yesterday ate"),
    ],
)
def test_an_example_attends_as_its_label_says(model, label, written, looked_at):
    sentence = EXAMPLES[tuple(model.split("-"))][label]
    assert attended(model, sentence, written) == looked_at.split()


def attended(model, sentence, written):
    grid = attention_grid(seqlens.load(model).translate(sentence))
    strongest = {
        word.text: grid.source[row.index(max(row))].text
        for word, row in zip(grid.target, grid.weights, strict=True)
    }
    return [strongest.get(word) for word in written.split()]


@pytest.mark.parametrize(
    ("model", "label", "written", "looked_at"),
    [
        ("en-fr", "The pie", "Il m'a frappé avec une tarte", "He me hit with a pie"),
        ("en-fr", "Bahdanau's sentence", "économique européen", "Economic European"),
        ("fr-en", "The poor", "out of fashion", "démunis démunis démunis"),
    ],
)
def test_a_classics_caption_is_true_and_is_shown_with_it(model, label, written, looked_at):
    sentence, caption = CLASSICS[model][label]
    assert written in seqlens.load(model).translate(sentence).text
    assert attended(model, sentence, written) == looked_at.split()
    page = open_page("translate", model=model)
    next(button for button in page.button if button.label == label).click().run()
    assert caption in [element.value for element in page.caption]


@pytest.mark.parametrize("name", BEAM_EXAMPLES)
def test_no_example_was_trained_on(name):
    classics = (classic.sentence for classic in CLASSICS.get("-".join(name), {}).values())
    sentences = [*EXAMPLES[name[:2]].values(), *BEAM_EXAMPLES[name].values(), *classics]
    sentences += SAMPLING_EXAMPLES.values() if name[:2] == ("en", "fr") else ()
    data = EvaluationSet("examples", "all", [Example(text, ("",)) for text in sentences])
    assert [sentences[row] for row in trained_rows(["-".join(name)], data)] == []


@pytest.mark.parametrize("languages", BEAM_EXAMPLES)
def test_the_search_matters_for_each_beam_example(languages):
    model = seqlens.load("-".join(languages))
    for label, sentence in BEAM_EXAMPLES[languages].items():
        if label == "Normalising decides":
            texts = {model.translate(sentence, length_norm=n).text for n in ("none", "length")}
        else:
            texts = {model.translate(sentence, k).text for k in (1, 2, 5, 10)}
        assert len(texts) >= 2 + label.startswith("Three"), label


def test_the_sampling_examples_draw_as_their_labels_say(en_fr):
    def drawn(label):
        trace = en_fr.sample(SAMPLING_EXAMPLES[label], 50, temperature=0.8)
        return Counter(draw.text for draw in trace.hypotheses)

    several, yours = drawn("Several right answers"), drawn("Two words for “your”")
    assert min(several["Ce film était drôle."], several["Ce film était amusant."]) > 3
    assert min(yours["Ton idée est étrange."], yours["Votre idée est étrange."]) > 3
    assert max(drawn("Little doubt").values()) >= 40


@pytest.mark.parametrize("route", ["beam_search", "beam_sizes"])
def test_a_label_about_the_search_is_offered_only_with_the_model_it_holds_for(route):
    page = open_page(route, model="en-fr-transformer", widths=["1", "2"])
    next(b for b in page.button if b.label == "Greedy goes wrong").click().run()
    its_own = BEAM_EXAMPLES["en", "fr", "transformer"]["Greedy goes wrong"]
    assert page.text_input[0].value == its_own

    labels = {b.label for b in open_page(route, model="study/dot", widths=["1", "2"]).button}
    assert "Negation" in labels
    assert labels.isdisjoint(BEAM_EXAMPLES["en", "fr"])


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("hello", "Bonjour."),
        ("hi everyone", "Salut tout le monde."),
        ("It costs $4.50.", "Ça coûte 4,50 $."),
        ("my name is emma", "Je m'appelle Emma."),
        ("WHERE IS THE STATION", "Où est la gare ?"),
        ("Please give Okonkwo 4312 tickets", "Veuillez donner à Okonkwo 4312 billets."),
    ],
)
def test_what_a_newcomer_types_first(en_fr, typed, wanted):
    assert en_fr.translate(typed).text == wanted
