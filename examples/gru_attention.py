"""A GRU with Bahdanau's attention, as tutorials build it.

seqlens app -m py:examples/gru_attention.py:translator
"""

import torch
from torch import Tensor, nn
from toy_training import ENGLISH, EXAMPLES, FRENCH, PAD, train

import seqlens


class Seq2Seq(nn.Module):
    def __init__(self, width: int = 48) -> None:
        super().__init__()
        self.source_embedding = nn.Embedding(len(ENGLISH), width)
        self.target_embedding = nn.Embedding(len(FRENCH), width)
        self.encoder = nn.GRU(width, width, batch_first=True)
        self.w, self.u = nn.Linear(width, width), nn.Linear(width, width)
        self.v = nn.Linear(width, 1)
        self.decoder = nn.GRUCell(2 * width, width)
        self.output = nn.Linear(width, len(FRENCH))

    def forward(self, source: Tensor, inputs: Tensor) -> tuple[Tensor, Tensor]:
        padding = source == PAD
        h, _ = self.encoder(self.source_embedding(source))  # (batch, S, width)
        s = h[torch.arange(len(h)), (~padding).sum(1) - 1]  # at each sentence's own last token
        keys, logits, attention = self.u(h), [], []
        for embedded in self.target_embedding(inputs).unbind(1):
            scores = self.v(torch.tanh(self.w(s)[:, None] + keys))[..., 0]  # (batch, S)
            weights = scores.masked_fill(padding, -torch.inf).softmax(-1)
            context = (weights[:, None] @ h)[:, 0]
            s = self.decoder(torch.cat([embedded, context], -1), s)
            logits.append(self.output(s))
            attention.append(weights)
        return torch.stack(logits, 1), torch.stack(attention, 1)


def translator() -> seqlens.Translator:
    torch.manual_seed(0)
    return seqlens.wrap(train(Seq2Seq()), ENGLISH, FRENCH, examples=EXAMPLES)
