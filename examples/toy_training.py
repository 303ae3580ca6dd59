"""Training for the two example models: a few seconds on seqlens's generated English and French."""

from random import Random

import torch
from torch import Tensor, nn

from seqlens.corpora.tasks import TASKS, task_corpus

PAD, START, END = 0, 1, 2
SPECIALS = ["<pad>", "<s>", "</s>", "<unk>"]
EXAMPLES = TASKS["grammar"].examples  # they are not among the pairs
PAIRS = [
    tuple(side.replace(".", " .").split() for side in pair) for pair in task_corpus("grammar").pairs
]
ENGLISH, FRENCH = (SPECIALS + sorted({word for pair in PAIRS for word in pair[i]}) for i in (0, 1))


def padded(rows: list[list[int]]) -> Tensor:
    return nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), batch_first=True)


def train(model: nn.Module, updates: int = 300) -> nn.Module:
    optimizer, draw = torch.optim.Adam(model.parameters(), 1e-2), Random(0)
    for _ in range(updates):
        batch = draw.sample(PAIRS, 32)
        source = padded([[*map(ENGLISH.index, english), END] for english, _ in batch])
        target = padded([[START, *map(FRENCH.index, french), END] for _, french in batch])
        logits, _ = model(source, target[:, :-1])
        loss = nn.functional.cross_entropy(logits.mT, target[:, 1:], ignore_index=PAD)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
    return model.eval()
