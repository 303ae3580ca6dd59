"""Text in, score out: BLEU's worksheet, chrF and intervals."""
