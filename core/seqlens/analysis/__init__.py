"""One model on one sentence: diagnosis, the anatomy of a step, and probes."""
