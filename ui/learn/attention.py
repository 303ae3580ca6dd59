"""The stops about attention."""

from itertools import permutations

from seqlens.analysis.unrolling import Unrolled
from seqlens.architecture import ATTENTION_NAMES
from seqlens.figures.network.drawing import moment_number
from seqlens.figures.network.moments import telling_step
from seqlens.search.settings import Steering
from seqlens.text.subwords import join_tokens
from seqlens.text.words import group_words, piece_label
from ui.learn.evidence import reader, show_moment
from ui.learn.state import LearnState
from ui.learn.stop import Answer, Exercise, Stop, arxiv
from ui.network.switches import choice_switch
from ui.network.views import GREEDY, drawing_of, get_unrolled
from ui.server.models import get_trace
from ui.state import current
from ui.study.entries import mean_bleu
from ui.study.state import BASE

_SETTINGS = {"dot": "dot", "general": BASE, "additive": "additive"}
_CHOICES = 4
_TRIED_STEPS = 3


def _peak(net: Unrolled, t: int) -> int:
    return net.steps[t].weights.index(max(net.steps[t].weights))


def _written(net: Unrolled, t: int) -> str:
    return f"“{join_tokens([step.wanted for step in net.steps[:t]])}”" if t else "nothing yet"


def _attention(sentence: str) -> Exercise:
    model = reader()
    net = get_unrolled(model, sentence)
    drawing, t, words = drawing_of(model, net), telling_step(net), group_words(net.source)
    shares = [sum(net.steps[t].weights[word.start : word.stop]) for word in words]
    best = shares.index(max(shares))
    first = max(0, min(best - 2, len(words) - _CHOICES))
    choices = tuple(dict.fromkeys(word.text for word in words[first : first + _CHOICES]))

    def answer() -> Answer:
        looked_at, written = words[best].text, piece_label(net.steps[t].wanted)
        reason = (
            f"It puts {shares[best]:.0%} of its attention on “{looked_at}” and writes “{written}”."
        )
        return Answer(looked_at, reason)

    def figure(answered: bool) -> None:
        moment = ("predict", t) if answered else ("predict", t - 1) if t else ("context", 0)
        show_moment(drawing, *moment, secret=not answered)

    link = {"text": sentence, "frame": moment_number(drawing, "predict", t) + 1}
    return Exercise(
        f"It has written {_written(net, t)}. Where does it look next?",
        choices,
        answer,
        figure,
        "network",
        link,
    )


def _moved_attention(sentence: str) -> tuple[int, int, Steering]:
    """A step, and a source position that makes it write what another step writes, if any does."""
    model = reader()
    net, ids = get_unrolled(model, sentence), get_trace(model, sentence, GREEDY).best.ids
    longest = sorted(
        range(len(ids)),
        key=lambda t: (not net.steps[t].wanted[1:].isalpha(), -len(net.steps[t].wanted)),
    )
    steps = sorted(longest[:_TRIED_STEPS])
    moves = [
        (t, u, Steering(prefix=ids[:t], look_at=(_peak(net, u),)))
        for t, u in permutations(steps, 2)
    ]
    for t, u, steering in moves:
        if get_trace(model, sentence, GREEDY, steering).best.ids[t] == ids[u] != ids[t]:
            return t, _peak(net, u), steering
    t, last = steps[0], len(net.source) - 1
    place = _peak(net, steps[-1]) if len(steps) > 1 else last
    return t, place, Steering(prefix=ids[:t], look_at=(place,))


def _query_key_value(sentence: str) -> Exercise:
    model = reader()
    t, place, steering = _moved_attention(sentence)
    net, moved = get_unrolled(model, sentence), get_unrolled(model, sentence, steering=steering)
    tokens = [net.steps[t].wanted, moved.steps[t].wanted, *(s.wanted for s in net.steps[t + 1 :])]
    choices = tuple(sorted([*dict.fromkeys(map(piece_label, tokens))][:3]))

    def answer() -> Answer:
        written = piece_label(moved.steps[t].wanted)
        same = moved.steps[t].wanted == net.steps[t].wanted
        why = "This time its state outweighs the value." if same else "The value decides the word."
        return Answer(written, f"It writes “{written}”. {why}")

    def figure(answered: bool) -> None:
        drawing = drawing_of(model, moved if answered else net)
        if answered:
            show_moment(drawing, "predict", t)
        else:
            show_moment(drawing, "sum", t, selected=f"score:{t}:{_peak(net, t)}")

    old, new = (piece_label(net.source[i]) for i in (_peak(net, t), place))
    question = (
        f"After {_written(net, t)}, we move all its weight from “{old}” to “{new}”. What does it "
        "write?"
    )
    link = {"text": sentence, "model": model.name, "beam": 1, "whatif": f"look-{t + 1}-{place}"}
    return Exercise(question, choices, answer, figure, "translate", link)


def _scores(sentence: str) -> Exercise:
    choices = "Under 2", "2 to 8", "Over 8"

    def answer() -> Answer:
        dot, general, additive = map(mean_bleu, _SETTINGS.values())
        gain = max(general, additive) - dot
        reason = (
            f"Test BLEU is {dot:.1f} for dot, {general:.1f} for general and {additive:.1f} for "
            f"Bahdanau's; without attention, {mean_bleu('no-attention'):.1f}."
        )
        return Answer(choices[(gain >= 2) + (gain > 8)], reason)

    def figure(answered: bool) -> None:
        kind = current(LearnState).score
        model = reader(_SETTINGS.get(kind, "no-attention"))
        switch = choice_switch("Attention", "score", ATTENTION_NAMES, kind)
        drawing = drawing_of(model, get_unrolled(model, sentence))
        phase = "predict" if kind == "none" else "sum"
        show_moment(
            drawing, phase, telling_step(get_unrolled(reader(), sentence)), switches=[switch]
        )

    question = "How many BLEU points does a learnt score gain over the dot product?"
    link = {"text": sentence, "models": list(_SETTINGS.values())}
    return Exercise(question, choices, answer, figure, "architectures", link)


STOPS = (
    Stop(
        "Attention",
        "So go around the bottleneck: keep *all* the encoder's states, and let each step take a "
        "weighted sum of them. Nobody tells it where to look; it learns that by translating.",
        arxiv("Bahdanau et al. 2015", "1409.0473"),
        _attention,
    ),
    Stop(
        "Query, key, value",
        "Where do the weights come from? The decoder's state, the *query*, is scored against a "
        "*key* "
        "for each source token. A softmax makes weights of the scores, and those mix the *values*.",
        arxiv("Vaswani et al. 2017", "1706.03762"),
        _query_key_value,
        "The dog sees the cat.",
    ),
    Stop(
        "Luong and Bahdanau",
        "And the score? Luong's is a dot product with the *new* state, plain or through a matrix. "
        "Bahdanau's small network asks with the state *before*, and the result enters the cell.",
        arxiv("Luong et al. 2015", "1508.04025"),
        _scores,
    ),
)
