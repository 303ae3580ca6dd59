"""The package's messages in the words of the pages, which have controls in place of flags."""

import re

_FLAGS = {
    "--encoding": "Encoding",
    "--separator": "Separator",
    "--no-quoted": "Quoted cells",
    "--sheet": "Sheet",
    "--member": "File in the archive",
    "--header": "Header row",
    "--header, --no-header": "Header row",
    "--source-column, --target-column": "Source column” and “Target column",
    "--download": "Download",
    "max_length": "Longest sentence",
}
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
}
_FLAG = re.compile(rf"\(({'|'.join(_FLAGS)})\)")
_REFUSED_SETTING = re.compile(r"^(?:[a-z_]+\.)*([a-z_]+)(?= cannot be .*: it must )")


def in_page_words(message: str) -> str:
    message = _FLAG.sub(lambda flag: f"(“{_FLAGS[flag[1]]}”)", message)
    return _REFUSED_SETTING.sub(lambda name: setting_label(name[1]), message)


def setting_label(name: str) -> str:
    return SETTING_LABELS.get(name) or name.replace("_", " ").capitalize()
