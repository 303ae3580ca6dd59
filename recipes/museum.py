"""Train the museum's faulty models and the mended one: python recipes/museum.py."""

from random import Random
from statistics import fmean

import safetensors.torch
import torch

from seqlens.corpora.tasks import task_corpus
from seqlens.lab.museum import exhibits, sound
from seqlens.storage import write_bytes, write_json

UPDATES, BATCH, AVERAGED = 400, 32, 10
SPECIALS = ["<pad>", "<s>", "</s>", "<unk>"]


def words(sentence: str) -> list[str]:
    return sentence.replace(".", " .").split()


def train(model: sound.Model, pairs: list[tuple[list[int], list[int]]]) -> list[float]:
    optimizer, draw, losses = torch.optim.Adam(model.parameters(), 1e-2), Random(0), []
    for update in range(UPDATES):
        optimizer.param_groups[0]["lr"] = 1e-2 * min(1, 2 * (1 - update / UPDATES))
        loss = model.loss(*map(list, zip(*draw.sample(pairs, BATCH), strict=True)))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return [round(fmean(losses[i : i + AVERAGED]), 4) for i in range(0, UPDATES, AVERAGED)]


if __name__ == "__main__":
    torch.set_num_threads(1)
    text = [(words(left), words(right)) for left, right in task_corpus("grammar").pairs]
    source, target = (SPECIALS + sorted({w for pair in text for w in pair[i]}) for i in (0, 1))
    pairs = [([*map(source.index, s), sound.END], list(map(target.index, t))) for s, t in text]
    exhibits.FOLDER.mkdir(exist_ok=True)
    losses = {}
    for name in (exhibits.MENDED, *(bug for bug in exhibits.BUGS if bug not in exhibits.ONLY_RUN)):
        torch.manual_seed(0)
        model = exhibits.untrained(name, len(source), len(target))
        losses[name] = train(model, pairs)
        weights = {part: tensor.half() for part, tensor in model.state_dict().items()}
        write_bytes(exhibits.FOLDER / f"{name}.safetensors", safetensors.torch.save(weights))
        print(name, losses[name][-1], flush=True)
    record = {"source": source, "target": target, "averaged": AVERAGED, "losses": losses}
    write_json(exhibits.FOLDER / exhibits.RECORD, record, indent=None)
