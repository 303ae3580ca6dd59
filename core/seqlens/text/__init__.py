"""One sentence: cleaning, tidying, words, subwords and scripts."""
