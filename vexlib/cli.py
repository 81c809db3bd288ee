"""The `vexlib` command: its options, and how it ends. The work is in `commands`, which is slow to import."""

import gc
import logging
import os
import signal
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from vexlib import __version__
from vexlib.errors import InputError
from vexlib.files import DRAFTS

SAMPLE = Path(__file__).with_name("sample.csv")
_TABLES = ".csv, .jsonl or .parquet, or - for CSV on standard output"
_COMMANDS = {
    "issues": ("rank the faults that reviewers mention", ["encoder", "markov"]),
    "expressions": ("score each verb expression for a negative opinion", ["encoder", "markov"]),
    "targets": ("find what reviewers have opinions of", ["encoder", "patterns"]),
    "lexicon": ("learn sentiment words from rated reviews", ["chi2", "pmi"]),
    "train": ("train a Markov network on rated reviews", []),
}
_OUTPUTS = {
    "issues": f"write a .html report, or every mention: .json, {_TABLES}",
    "train": "the file to write",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def parser() -> ArgumentParser:
    top = _Parser(prog="vexlib", description="Find what is going wrong with a product in its reviews.")
    top.add_argument("--version", action="version", version=f"vexlib {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (purpose, methods) in _COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        add = command.add_argument
        add("files", nargs="*", type=Path, metavar="FILE", help="reviews; - is standard input")
        add("--sample", action="store_true", help="read the bundled, model-written reviews of a kettle")
        output = _OUTPUTS.get(name, f"write every row: {_TABLES}")
        add("-o", "--output", type=Path, required=name == "train", help=output)
        if methods:
            add("--method", choices=methods, help=f"default: {methods[0]}")
        if "markov" in methods:
            add("--model", type=Path, help="a model from `vexlib train`; selects markov")
        if name == "issues":
            add("--topics", type=Path, help="a table of your own issue names and example phrases")
        if name == "targets":
            add("--lexicon", type=Path, help="sentiment words from `vexlib lexicon`")
        add("--workers", type=int, metavar="N", help="threads; default: one for each core")
        add("--scheduler", metavar="ADDRESS", help="run on a Dask cluster")
        _add_columns(command)
    return top


def _add_columns(command: ArgumentParser) -> None:
    group = command.add_argument_group("columns", "Found by name and content. These options settle doubt.")
    for role in ("text", "title", "rating", "date", "product"):
        group.add_argument(f"--{role}", metavar="COLUMN")
    for flag, value, meaning in [("--day-first", True, "1 February"), ("--month-first", False, "2 January")]:
        group.add_argument(
            flag, dest="dayfirst", action="store_const", const=value, help=f"01/02 is {meaning}"
        )


def run(arguments: Sequence[str]) -> int:
    """Run a command and give its exit code: 0, 2 for wrong input, 1 for a failure of the system."""
    try:
        options = vars(parser().parse_args(arguments))
        options["files"] += [SAMPLE] * options.pop("sample")
        if not options["files"]:
            raise InputError("give a file of reviews, - for standard input, or --sample")
        from vexlib.commands import execute

        execute(**options)
        sys.stdout.flush()
    except InputError as error:
        return _complain(str(error), 2)
    except BrokenPipeError:
        return 141  # as a shell reports a closed pipe; the reader has what it wanted
    except KeyboardInterrupt:
        return _complain("interrupted", 130)
    except (OSError, MemoryError) as error:
        return _complain(str(error) or "out of memory", 1)
    return 0


def _complain(message: str, code: int) -> int:
    print("vexlib:", "".join(char if char.isprintable() else " " for char in message), file=sys.stderr)
    return code


def _stop(number: int, _: object) -> NoReturn:
    """Leave without raising: imports and finalisers swallow a KeyboardInterrupt, or turn it into an error."""
    try:
        for draft in DRAFTS:
            draft.unlink(missing_ok=True)
        clear_the_progress_bar = b"\r\x1b[K\x1b[?25h" * os.isatty(2)
        os.write(2, clear_the_progress_bar + b"vexlib: interrupted\n")
    finally:
        os._exit(128 + number)


def main() -> NoReturn:
    # Batches are the unit of parallel work; pools of threads within them would only compete.
    for pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"):
        os.environ.setdefault(pool, "1")
    gc.set_threshold(100_000)  # imports and batches make many objects, and next to no cycles
    logging.disable()  # Dask logs tracebacks for failures that end here in one line
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)
    # At once: without waiting for a batch in hand, or flushing into a closed pipe.
    os._exit(run(sys.argv[1:] or ["--help"]))
