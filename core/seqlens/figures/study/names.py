"""What the study's architectures are called, in every chart, table and picker."""

ARCHITECTURE_LABELS = {
    "no-attention": "LSTM, no attention",
    "dot": "LSTM + Luong dot",
    "always": "LSTM + Luong general",
    "additive": "LSTM + Bahdanau",
    "gru": "GRU + Luong general",
    "transformer": "Transformer",
    "plain-rnn-attention": "plain RNN + Luong general",
    "reversed": "LSTM, reversed source",
    "plain-rnn": "plain RNN",
    "plain-rnn-slow": "plain RNN, low rate",
}
