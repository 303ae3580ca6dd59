"""The process in which a student's file runs: python -m seqlens.lab.worker FILE LOG SENTENCE TASK…

It adds a line of JSON to LOG after loading the file and after each task, so that what it has found
outlasts a crash.
"""

import json
import sys
from pathlib import Path

from seqlens.lab.results import REWARD
from seqlens.lab.submission import listening, load_functions, try_and_listen


def main(file: str, log: str, sentence: str, *tasks: str) -> None:
    def tell(line: str) -> None:
        with Path(log).open("a", encoding="utf-8") as stream:
            stream.write(f"{line}\n")

    with listening():
        names, problems = load_functions(Path(file))
        tell(json.dumps(problems))
        for task in tasks:
            kind, *used = task.split(",")
            if kind == REWARD:
                from seqlens.lab.reward import reward  # grading does without the model

                tell(reward({name: names[name] for name in used}, sentence).model_dump_json())
            else:
                tell(try_and_listen(task, names.get(task)).model_dump_json())


if __name__ == "__main__":
    main(*sys.argv[1:])
