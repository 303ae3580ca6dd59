"""A two-way LSTM with Luong's attention and input feeding, as course assignments build it.

It also gives seqlens a step function, so that a search need not run the whole prefix again.

seqlens check py:examples/lstm_input_feeding.py:translator
"""

import torch
from torch import Tensor, nn
from toy_training import ENGLISH, EXAMPLES, FRENCH, PAD, train

import seqlens

State = tuple[Tensor, ...]  # the encoder's states, the decoder's h and c, and its last output o


class NMT(nn.Module):
    def __init__(self, width: int = 40) -> None:
        super().__init__()
        self.source_embedding = nn.Embedding(len(ENGLISH), width)
        self.target_embedding = nn.Embedding(len(FRENCH), width)
        self.encoder = nn.LSTM(width, width, batch_first=True, bidirectional=True)
        self.first_h, self.first_c = nn.Linear(2 * width, width), nn.Linear(2 * width, width)
        self.decoder = nn.LSTMCell(2 * width, width)
        self.score = nn.Linear(width, 2 * width, bias=False)
        self.combine, self.dropout = nn.Linear(3 * width, width), nn.Dropout(0.1)
        self.output = nn.Linear(width, len(FRENCH))

    def encode(self, source: Tensor) -> State:
        lengths = (source != PAD).sum(1)
        packed = nn.utils.rnn.pack_padded_sequence(
            self.source_embedding(source), lengths, batch_first=True, enforce_sorted=False
        )
        packed, (h, c) = self.encoder(packed)
        states, _ = nn.utils.rnn.pad_packed_sequence(packed, True, total_length=source.shape[1])
        h, c = self.first_h(torch.cat([*h], -1)), self.first_c(torch.cat([*c], -1))
        return states, h, c, torch.zeros_like(h)

    def step(
        self, source: Tensor, tokens: Tensor, state: State | None
    ) -> tuple[Tensor, State, Tensor]:
        states, h, c, o = state or self.encode(source)
        h, c = self.decoder(torch.cat([self.target_embedding(tokens), o], -1), (h, c))
        scores = (states @ self.score(h)[..., None])[..., 0]  # (batch, S)
        weights = scores.masked_fill(source == PAD, -torch.inf).softmax(-1)
        context = (weights[:, None] @ states)[:, 0]
        o = self.dropout(torch.tanh(self.combine(torch.cat([context, h], -1))))
        return self.output(o), (states, h, c, o), weights

    def forward(self, source: Tensor, inputs: Tensor) -> tuple[Tensor, Tensor]:
        state, logits, attention = None, [], []
        for tokens in inputs.unbind(1):
            scores, state, weights = self.step(source, tokens, state)
            logits.append(scores)
            attention.append(weights)
        return torch.stack(logits, 1), torch.stack(attention, 1)


def translator() -> seqlens.Translator:
    torch.manual_seed(0)
    model = NMT()
    return seqlens.wrap(train(model), ENGLISH, FRENCH, step=model.step, examples=EXAMPLES)
