"""The networks in torch: twins of equations/, for training, gradients and bulk decoding."""
