"""The command line. Each command is the function of its name in the module of its name."""

import io
import os
import sys
from importlib import import_module

import typer

from seqlens.cli.messages import with_flags
from seqlens.errors import SeqlensError

COMMANDS = (
    *("app", "models", "translate", "score", "explain", "figure"),
    *("corpus", "train", "evaluate", "robustness", "bleu", "study"),
    *("lab", "check", "grade", "site"),
)


def build(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    program = typer.Typer(
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    program.callback(help="A laboratory for sequence-to-sequence translation.")(lambda: None)
    for name in names:
        program.command(name)(getattr(import_module(f"seqlens.cli.{name}"), name))
    return program


def main() -> None:
    _speak_utf8()
    # Only the command that is asked for is imported: some need torch, which takes seconds.
    asked = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    try:
        # On Windows, Typer would take * and ~ in a sentence for a pattern of file names.
        program = build(asked or COMMANDS)
        status = program(prog_name="seqlens", standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
    except SeqlensError as error:
        sys.exit(with_flags(error))
    except typer.TyperException as error:
        message = error.format_message()
        if message:
            print(message, file=sys.stderr)
        sys.exit(error.exit_code)
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(130)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
    sys.exit(status if isinstance(status, int) else 0)


def _speak_utf8() -> None:
    # Windows would write a pipe in its legacy code page, which lacks most scripts.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
