"""The names that the pages give to settings, in labels and in the package's messages."""

from seqlens.errors import FieldError, with_field_names

SETTING_LABELS = {
    "seed": "Seed",
    "learning_rate": "Learning rate",
    "batch_tokens": "Tokens a batch",
    "vocabulary": "Vocabulary",
    "dropout": "Dropout",
    "dropout_ramp": "Dropout ramp, epochs",
    "subword_dropout": "Subword dropout",
    "weight_decay": "Weight decay",
    "label_smoothing": "Label smoothing",
    "max_length": "Longest sentence",
    "validations": "Snapshots",
    "constant": "ε",
    "cutoff_epoch": "Cut-off epoch",
    "slope": "Slope c",
    "floor": "Floor",
    "base": "Base k",
    "feed_forward": "Feed-forward width",
    "init_from": "Start from",
    "bidirectional": "Both directions",
    "reverse_source": "Reversed source",
    "quoted": "Quoted cells",
    "header": "Header row",
    "member": "File in the archive",
}


def in_page_words(message: str | Exception) -> str:
    """The text of a note or an error, in which each field has the label of its widget."""
    if isinstance(message, FieldError):
        return f"{setting_label(message.field)} {message.complaint}"
    return with_field_names(message, lambda field: f"“{setting_label(field)}”")


def setting_label(name: str) -> str:
    return SETTING_LABELS.get(name) or name.replace("_", " ").capitalize()
