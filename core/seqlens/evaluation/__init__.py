"""A test set in, a report out: systems, sweeps, robustness and the cache."""
