"""The Transformer (Vaswani et al. 2017), with its layer norms before each sublayer."""
