"""One model on one sentence: activations, neighbours, ablation, attribution and diagnosis."""
