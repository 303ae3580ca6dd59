"""Running a student's code in this process: loading her file, and hearing what it prints."""

import ast
import io
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from seqlens.lab.comparing import try_exercise
from seqlens.lab.results import Result
from seqlens.model.wrapped.python_files import describe_failure

_MOST_PRINTED, _MOST_PROBLEMS = 1000, 5

Loaded = tuple[dict[str, Any], list[str]]  # the names that her code defines, and what failed


class _Printed(io.StringIO):
    """A stream that keeps only its beginning, since a loop may print without end."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, _MOST_PRINTED - self.tell())])
        return len(text)


@contextmanager
def listening() -> Iterator[io.StringIO]:
    """Catch what is printed."""
    with redirect_stdout(_Printed()) as printed, redirect_stderr(_Printed()):
        yield printed


def load_functions(path: Path) -> Loaded:
    """Run her script or notebook."""
    sys.path.append(str(path.parent))
    try:
        sources = list(_sources(path))
    except (OSError, ValueError, KeyError, TypeError) as error:
        return {}, [f"{path.name} cannot be read as a notebook: {error}"]
    return run_sources(sources, path)


@listening()
def run_sources(sources: Iterable[tuple[str, str | bytes]], path: Path) -> Loaded:
    """Run the named parts of a file. Each statement runs apart, so one failure costs no other."""
    module = sys.modules["submission"] = ModuleType("submission")
    module.__file__, problems = str(path), []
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


def try_and_listen(name: str, function: Any) -> Result:
    """The result of one exercise, with what her function printed."""
    with listening() as printed:
        result = try_exercise(name, function)
    result.printed = printed.getvalue().encode(errors="replace").decode()
    return result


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
