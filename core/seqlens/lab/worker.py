"""The process in which a student's file runs: python -m seqlens.lab.worker FILE LOG SENTENCE TASK…

It adds a line of JSON to LOG after loading the file and after each task, so that what it has found
outlasts a crash.
"""

import ast
import io
import json
import sys
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from seqlens.lab.comparing import try_exercise
from seqlens.lab.results import REWARD
from seqlens.model.wrapped.python_files import describe_failure

_MOST_PRINTED, _MOST_PROBLEMS = 1000, 5


class _Printed(io.StringIO):
    """Keeps the beginning alone, since a loop may print without end."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, _MOST_PRINTED - self.tell())])
        return len(text)


def load_functions(path: Path) -> tuple[dict[str, Any], list[str]]:
    """Her names, and what failed. Each statement runs apart, so that one failure costs no other."""
    module = sys.modules["submission"] = ModuleType("submission")
    module.__file__, problems = str(path), []
    sys.path.append(str(path.parent))
    try:
        sources = list(_sources(path))
    except (OSError, ValueError, KeyError, TypeError) as error:
        return {}, [f"{path.name} cannot be read as a notebook: {error}"]
    for name, source in sources:
        try:
            statements = ast.parse(source, name).body
        except (SyntaxError, ValueError) as error:
            problems.append(describe_failure(error))
            continue
        for statement in statements:
            try:
                exec(compile(ast.Module([statement], []), name, "exec"), vars(module))
            except NotImplementedError:  # her own trial of an exercise that is not begun
                pass
            except BaseException as error:
                problems.append(describe_failure(error))
    return vars(module), problems[:_MOST_PROBLEMS]


def _sources(path: Path) -> Iterator[tuple[str, str | bytes]]:
    """A notebook's code cells, without their shell commands and the cell that checks them."""
    if path.suffix.lower() != ".ipynb":
        yield path.name, path.read_bytes()
        return
    for number, cell in enumerate(json.loads(path.read_bytes())["cells"], 1):
        lines = "".join(cell["source"]).splitlines() if cell["cell_type"] == "code" else []
        code = (
            line * (not line.startswith(("%", "!")) and "check_lab(" not in line) for line in lines
        )
        yield f"cell {number}", "\n".join(code)


def main(file: str, log: str, sentence: str, *tasks: str) -> None:
    def tell(line: str) -> None:
        with Path(log).open("a", encoding="utf-8") as stream:
            stream.write(f"{line}\n")

    with redirect_stdout(_Printed()), redirect_stderr(_Printed()):
        names, problems = load_functions(Path(file))
        tell(json.dumps(problems))
        for task in tasks:
            kind, *used = task.split(",")
            if kind == REWARD:
                from seqlens.lab.reward import reward  # grading does without the model

                tell(reward({name: names[name] for name in used}, sentence).model_dump_json())
                continue
            with redirect_stdout(_Printed()) as printed:
                result = try_exercise(task, names.get(task))
            result.printed = printed.getvalue().encode(errors="replace").decode()
            tell(result.model_dump_json())


if __name__ == "__main__":
    main(*sys.argv[1:])
