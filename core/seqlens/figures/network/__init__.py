"""The recurrent network, unrolled over a sentence."""
