"""The BLEU worksheet, corpus reports and probes."""
