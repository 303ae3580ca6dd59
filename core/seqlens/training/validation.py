"""How well a model in training does on sentences that it does not train on."""

import numpy as np
import torch

from seqlens.corpora.splits import Example, Splits, group_by_source
from seqlens.metrics.scores import corpus_scores
from seqlens.model.trained import TrainedModel
from seqlens.networks.tokens import flip_coins
from seqlens.search.settings import SearchSettings
from seqlens.search.translator import Translator
from seqlens.training.batches import EncodedPairs
from seqlens.training.objective import predictions

MAX_SENTENCES = 600  # keeps a validation to a second or two


class Validation:
    """The held-out sentences of one corpus, and a model's results on them."""

    def __init__(self, model: TrainedModel, splits: Splits, max_length: int) -> None:
        self.model = model
        self.examples = self._usable(splits.examples("validation"), max_length)
        self.held_out = bool(self.examples)
        if not self.held_out:  # too small a corpus to spare any
            self.examples = self._usable(group_by_source(splits.train), max_length)
        pairs = [(e.source, reference) for e in self.examples for reference in e.references]
        self.pairs = EncodedPairs.encode(pairs, model.source, model.target).up_to(max_length)

    def losses(self) -> dict[str, float]:
        """The loss a token, with and without teacher forcing."""
        self.model.twin.eval()
        return {"forced_loss": self._loss(epsilon=1), "free_loss": self._loss(epsilon=0)}

    def scores(self) -> dict[str, float]:
        """BLEU, chrF and exact matches of greedy decoding."""
        self.model.twin.eval()
        sources, references = zip(*self.examples, strict=True)
        traces = Translator(self.model).verbatim.translate_all(sources, SearchSettings(beam=1))
        scores = corpus_scores([trace.text for trace in traces], references)
        return {"bleu": scores.bleu, "chrf": scores.chrf, "exact": scores.exact}

    @torch.inference_mode()
    def _loss(self, epsilon: float) -> float:
        network, total = self.model.twin, 0.0
        for rows in self.pairs.plan(1500, np.random.default_rng(0)):
            batch = self.pairs.batch(rows)
            features, wanted = predictions(network, batch, flip_coins(batch.target, epsilon))
            logits = network.logits(features)
            total += torch.nn.functional.cross_entropy(logits, wanted, reduction="sum").item()
        return total / len(self.pairs.target.ids)

    def _usable(self, examples: list[Example], max_length: int) -> list[Example]:
        """An even sample of those that are no longer than the training pairs."""

        def fits(example: Example) -> bool:
            sources = self.model.source.encode_ids([example.source])
            targets = self.model.target.encode_ids(example.references)
            return 1 < len(sources[0]) <= max_length + 1 >= min(map(len, targets))

        usable = list(filter(fits, examples))
        count = min(len(usable), MAX_SENTENCES)
        return [usable[i * len(usable) // count] for i in range(count)]
