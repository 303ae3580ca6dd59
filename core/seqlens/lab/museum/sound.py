"""A small attention model without a bug. Each exhibit is this file with one line changed."""

import torch
from torch import Tensor, nn
from torch.nn import functional

PAD, START, END = 0, 1, 2
WIDTH, POSITIONS = 40, 64


class Model(nn.Module):
    def __init__(self, source_size: int, target_size: int) -> None:
        super().__init__()
        self.source, self.target = (nn.Embedding(n, WIDTH) for n in (source_size, target_size))
        self.position = nn.Embedding(POSITIONS, WIDTH)
        for table in (self.source, self.target, self.position):
            nn.init.normal_(table.weight, std=0.3)
        self.encoder = nn.Conv1d(WIDTH, WIDTH, kernel_size=7, padding="same")
        self.self_attention = nn.MultiheadAttention(WIDTH, 2, batch_first=True)
        self.query = nn.Linear(WIDTH, WIDTH)
        self.hidden, self.output = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, target_size)

    def forward(self, source: Tensor, inputs: Tensor) -> tuple[Tensor, Tensor]:
        words = self.source(source) * (source[..., None] != PAD)
        h = self._placed(words + self.encoder(words.mT).mT.tanh())
        x = self._placed(self.target(inputs))
        future = torch.ones(x.shape[1], x.shape[1], dtype=torch.bool).triu(1)
        x = x + self.self_attention(x, x, x, attn_mask=future)[0]
        scores = self.query(x) @ h.mT / WIDTH**0.5
        scores = scores.masked_fill(source[:, None] == PAD, -1e9)
        attention = scores.softmax(dim=2)
        x = x + attention @ h
        x = functional.dropout(self.hidden(x).relu(), 0.2, training=self.training)
        logits = self.output(x)
        return logits, attention

    def loss(self, sources: list[list[int]], targets: list[list[int]]) -> Tensor:
        target = padded([[START, *ids, END] for ids in targets])
        inputs, labels = target[:, :-1], target[:, 1:]
        logits, _ = self(padded(sources), inputs)
        return functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), ignore_index=PAD)

    def _placed(self, embedded: Tensor) -> Tensor:
        return embedded + self.position.weight[torch.arange(embedded.shape[1]) % POSITIONS]


def padded(rows: list[list[int]]) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([row + [PAD] * (longest - len(row)) for row in rows])
