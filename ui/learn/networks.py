"""The stops about the network: what it is made of, how it is trained, and where it fails."""

from statistics import fmean

import streamlit as st

from seqlens.text.words import piece_label
from ui.examples import EXAMPLES
from ui.learn.evidence import reader, show_moment, study_results
from ui.learn.stop import Answer, Exercise, Paper, Stop, arxiv
from ui.network.views import drawing_of, get_unrolled
from ui.study.architectures import show_bottleneck
from ui.study.sentence import suggested_reference
from ui.study.state import BASE

_BLIND, _PLAIN = "no-attention", "plain-rnn"
_LONG = EXAMPLES["en", "fr"]["Long"]
_SHORT = "My feet are cold."


def _loop(sentence: str) -> Exercise:
    model = reader(_BLIND)
    net = get_unrolled(model, sentence)
    choices = "The second source word", "Its own first word", "Nothing new"

    def answer() -> Answer:
        first, fed = net.steps[0].candidates[0].token, net.steps[:2][-1].fed
        reason = (
            f"It wrote “{piece_label(first)}”, and that loops back in. It never sees the source."
        )
        return Answer(choices[1] if fed == first else choices[2], reason)

    def figure(answered: bool) -> None:
        show_moment(
            drawing_of(model, net),
            *(("cell", 1) if answered else ("predict", 0)),
            secret=not answered,
        )

    question = "The decoder has written its first word. What is it fed next?"
    return Exercise(
        question, choices, answer, figure, "network", {"text": sentence, "net": model.name}
    )


def _context(sentence: str) -> Exercise:
    model, words = reader(_BLIND), len(sentence.split())
    other = _LONG if 2 * words <= len(_LONG.split()) else _SHORT
    choices = "Just as many", "About twice as many", "Five times as many"
    own, others = (get_unrolled(model, text) for text in (sentence, other))

    def answer() -> Answer:
        first, second = len(own.contexts[0]), len(others.contexts[0])
        reason = f"{first} numbers for {words} words, and {second} for {len(other.split())}."
        return Answer(choices[0] if first == second else choices[1], reason)

    def figure(answered: bool) -> None:
        show_moment(
            drawing_of(model, others if answered else own), "context", selected="context:0:0"
        )

    question = (
        f"These {words} words got this context vector. How many numbers do {len(other.split())} "
        "words get?"
    )
    link = {"text": other, "net": model.name, "node": "context:0:0"}
    return Exercise(question, choices, answer, figure, "network", link)


def _forcing(sentence: str) -> Exercise:
    model, reference = reader(_BLIND), suggested_reference(sentence)
    forced, free = (get_unrolled(model, sentence, reference, how) for how in (True, False))
    choices = "It falls or stays", "It rises a little", "It more than doubles"

    def answer() -> Answer:
        before, after = (fmean(step.loss for step in net.steps) for net in (forced, free))
        why = (
            "One word of its own puts it out of step."
            if after > before + 0.01
            else "Its own words served as well."
        )
        rise = choices[2] if after > 2 * before else choices[1]
        reason = f"The mean loss goes from {before:.2f} to {after:.2f}. {why}"
        return Answer(rise if after > before + 0.01 else choices[0], reason)

    def figure(answered: bool) -> None:
        drawing = drawing_of(model, free if answered else forced, has_reference=True)
        show_moment(drawing, "predict", len(forced.steps) - 1)

    question = "Feed it its own predictions instead. What happens to the loss?"
    return Exercise(
        question, choices, answer, figure, "teacher_forcing", {"text": sentence, "epsilon": 0.0}
    )


def _bottleneck(sentence: str) -> Exercise:
    model = reader(_PLAIN)
    choices = "It holds up", "It dips a little", "It loses more than half"

    def answer() -> Answer:
        seeds = study_results(_BLIND, "bottleneck")
        first, last = (fmean(seed.by_length[i].bleu for seed in seeds) for i in (0, -1))
        reason = f"Its BLEU goes from {first:.0f} on the shortest to {last:.0f} on the longest."
        fall = choices[2] if last < first / 2 else choices[1]
        return Answer(fall if last < 0.95 * first else choices[0], reason)

    def figure(answered: bool) -> None:
        left, right = st.columns([2, 1] if answered else [100, 1])
        with left:
            drawing = drawing_of(model, get_unrolled(model, sentence))
            show_moment(drawing | {"pass": "backward"}, "predict", 1)
        if answered:
            with right:
                show_bottleneck((_BLIND, BASE))

    question = "An LSTM must write up to 50 letters backwards. How does it fare as they grow?"
    link = {"section": "bottleneck", "models": [_BLIND, BASE]}
    return Exercise(question, choices, answer, figure, "architectures", link)


STOPS = (
    Stop(
        "Encoder and decoder",
        "A translation has its own length and order, so it cannot be made word by word. One "
        "recurrent network reads the whole source; a second then writes, a token at a time.",
        arxiv("Sutskever et al. 2014", "1409.3215"),
        _loop,
    ),
    Stop(
        "Context vector",
        "If the decoder never sees the source, what does it know? Only the encoder's last state, "
        "the *context vector*. The whole meaning has to be in these numbers.",
        arxiv("Cho et al. 2014", "1406.1078"),
        _context,
        _SHORT,
    ),
    Stop(
        "Teacher forcing",
        "How are such numbers learnt? The decoder predicts each token of a reference, at a loss of "
        "−log p. It is then fed the reference's token, so that one mistake does not spoil the "
        "rest.",
        Paper("Williams and Zipser 1989", "https://doi.org/10.1162/neco.1989.1.2.270"),
        _forcing,
    ),
    Stop(
        "The bottleneck",
        "That loss must reach the first word through every cell between. Below, a plain RNN's "
        "*gradient vanishes* on the way, and it learns next to nothing. Gates help, but all "
        "still has to pass one vector.",
        arxiv("Cho et al. 2014", "1409.1259"),
        _bottleneck,
    ),
)
