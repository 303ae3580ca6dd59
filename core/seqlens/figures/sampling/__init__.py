"""The figures of sampling: one step, the tree of draws, minimum Bayes risk, the temperature."""
