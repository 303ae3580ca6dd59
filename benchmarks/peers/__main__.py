"""python -m benchmarks.peers --opennmt PYTHON --joeynmt PYTHON

Prints a Markdown table, a row as each run ends. It takes about a quarter of an hour on two cores.
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.peers import joeynmt, opennmt, ours
from benchmarks.peers.common import Data

SHARE = 0.395  # of OpenNMT-py's whole command, as the budget for updates
OPENNMT_STEPS = 1600
RACE = ("--recipe", Path(__file__).resolve().with_name("race.toml"))
SCHEDULES = ("always", "constant", "linear")
COLUMNS = ("Run", "Tokens a second", "Training, s", "Whole command, s", "BLEU", "Decoding, s")


def report(result):
    digits = (0, 0, 0, 1, 1)
    cells = ["" if n is None else f"{n:,.{d}f}" for n, d in zip(result[1:6], digits, strict=True)]
    print("|", " | ".join([result.label, *cells]), "|", flush=True)
    return result


def run_peers(arguments, data):
    """The seconds of OpenNMT-py's whole command, if it was run."""
    if arguments.joeynmt:
        report(joeynmt.measure(arguments.joeynmt, data, round(200 * arguments.scale)))
    if not arguments.opennmt:
        return None
    steps = round(OPENNMT_STEPS * arguments.scale)
    return report(opennmt.measure(arguments.opennmt, data, steps)).wall_seconds


def run_ours(data, arguments, peer_seconds):
    updates = round(250 * arguments.scale)
    like_the_peers = "--dropout", 0.25, "--dropout-ramp", 0, "--validations", 1
    timed = {f"schedule `{name}`": ("--teacher-forcing", name) for name in SCHEDULES}
    for label, flags in timed.items():
        flags = *like_the_peers, "--updates", updates, *flags
        report(ours.measure(data, label, *flags, score=False))
    minutes = SHARE * peer_seconds / 60 if peer_seconds else 3 * arguments.scale
    for label, flags in {"defaults": (), "race.toml": RACE}.items():
        report(ours.measure(data, label, "--minutes", minutes, *flags))


def run_transformers(arguments, data):
    """Speed alone, in the shape of en-fr-transformer."""
    steps = round(100 * arguments.scale)
    report(opennmt.measure(arguments.opennmt, data, steps, opennmt.TRANSFORMER, score=False))
    flags = (
        *("--family", "transformer", "--width", 192, "--feed-forward", 512, "--dropout", 0.05),
        *("--dropout-ramp", 0, "--batch-tokens", 3000, "--updates", steps, "--validations", 1),
    )
    report(ours.measure(data, "Transformer", *flags, score=False))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for peer in ("opennmt", "joeynmt"):
        parser.add_argument(f"--{peer}", type=os.path.abspath, help="its environment's python")
    parser.add_argument("--scale", type=float, default=1, help="shortens every run, for a trial")
    parser.add_argument("--transformer", action="store_true", help="time a Transformer instead")
    arguments = parser.parse_args()
    if os.environ.get("SEQLENS_DATA"):  # the commands run in another folder
        os.environ["SEQLENS_DATA"] = str(Path(os.environ["SEQLENS_DATA"]).resolve())
    print("|", " | ".join(COLUMNS), "|\n|" + " --- |" * len(COLUMNS))
    with tempfile.TemporaryDirectory() as folder:
        data = Data(folder)
        if arguments.transformer:
            run_transformers(arguments, data)
        else:
            run_ours(data, arguments, run_peers(arguments, data))


if __name__ == "__main__":
    main()
