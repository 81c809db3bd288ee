"""What each command does. Data goes to standard output or a file, and the summary to standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from vexlib import api
from vexlib.errors import InputError
from vexlib.files import check_writable
from vexlib.output import FORMATS, ISSUE_FORMATS, STANDARD_OUTPUT, check_format, printable, write_table
from vexlib.reviews import Reviews, read_reviews
from vexlib.targets import POLARITIES

SHOWN = 20  # rows on the terminal
_COLUMNS = ("text", "title", "rating", "date", "product", "dayfirst")


def execute(command: str, files: list[Path], output: Path | None, **options: Any) -> None:
    """Check the output before the long work, read the reviews, and run the command."""
    if output == STANDARD_OUTPUT and command == "train":
        raise InputError("a model needs a file name")
    if output and command != "train":
        check_format(output, ISSUE_FORMATS if command == "issues" else FORMATS)
    extras = [value for value in options.values() if isinstance(value, Path)]  # a model, lexicon or topics
    if missing := [path for path in extras if not path.expanduser().exists()]:
        raise InputError(f"cannot read {missing[0]}: No such file or directory")
    if output and output != STANDARD_OUTPUT:
        check_writable(output, [*files, *extras])
    columns = {name: options.pop(name) for name in _COLUMNS}
    reviews = read_reviews(files, needs=api.NEEDS[command], **columns)
    summary = _COMMANDS[command](reviews, output, options)
    wrote = [f"Wrote {output}"] if output and output != STANDARD_OUTPUT else []
    for line in (*reviews.summary, *summary, *wrote):
        print(printable(line), file=sys.stderr)


def _issues(reviews: Reviews, output: Path | None, options: dict[str, Any]) -> list[str]:
    issues = api.find_issues(reviews, **options)
    if output:
        issues.save(output)
    else:
        _print(issues)
    return issues.summary


def _expressions(reviews: Reviews, output: Path | None, options: dict[str, Any]) -> list[str]:
    found = _Counted(api.stream_expressions(reviews, **options))
    if output:
        write_table(found, output)
        return [f"Expressions: {found.rows:,}"]
    worst = pd.DataFrame()
    for part in found:
        worst = pd.concat([worst, part.nlargest(10 * SHOWN, "probability", keep="all")])
        worst = worst.sort_values(["probability", "text"], ascending=[False, True], kind="stable")
        worst = worst[~worst.text.str.lower().duplicated()].head(SHOWN)
    _show(worst.filter(["probability", "text", "file", "row"]))
    return [f"Expressions: {found.rows:,}. These are the most negative; -o writes them all"]


def _targets(reviews: Reviews, output: Path | None, options: dict[str, Any]) -> list[str]:
    found = _Counted(api.stream_targets(reviews, **options))
    if output:
        write_table(found, output)
        return [f"Triples: {found.rows:,}"]
    counts = pd.DataFrame(columns=POLARITIES, dtype=int)
    for part in found:
        tally = part.groupby([part.target.str.lower(), "polarity"]).size().unstack(fill_value=0)
        counts = counts.add(tally, fill_value=0)
    counts = counts.fillna(0).astype(int).rename_axis("target").reset_index()
    _show(counts.sort_values(["negative", "positive", "target"], ascending=[False, False, True]).head(SHOWN))
    return [f"Triples: {found.rows:,}. These targets are the most criticised; -o writes every triple"]


def _lexicon(reviews: Reviews, output: Path | None, options: dict[str, Any]) -> list[str]:
    terms = api.learn_lexicon(reviews, **options)
    if output:
        write_table([terms], output)
        return [f"Terms: {len(terms):,}"]
    _show(pd.concat([terms[terms.score < 0].head(SHOWN // 2), terms[terms.score > 0].head(SHOWN // 2)]))
    return [f"Terms: {len(terms):,}. These are the strongest of each sign; -o writes them all"]


def _train(reviews: Reviews, output: Path | None, options: dict[str, Any]) -> list[str]:
    network = api.train_model(reviews, **options)
    network.save(str(output))
    return [network.trained_on_]


_COMMANDS: dict[str, Callable[[Reviews, Path | None, dict[str, Any]], list[str]]] = {
    "issues": _issues,
    "expressions": _expressions,
    "targets": _targets,
    "lexicon": _lexicon,
    "train": _train,
}


class _Counted:
    """A stream of frames that counts its rows as they pass."""

    def __init__(self, frames: Iterable[pd.DataFrame]):
        self.frames, self.rows = frames, 0

    def __iter__(self) -> Iterator[pd.DataFrame]:
        for frame in self.frames:
            self.rows += len(frame)
            yield frame


def _show(frame: pd.DataFrame) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, column in frame.items():
        table.add_column(str(name), justify="right" if column.dtype.kind in "if" else "left", overflow="fold")
    for row in frame.itertuples(index=False):
        table.add_row(*(Text(f"{v:.3f}" if isinstance(v, float) else printable(str(v))[:300]) for v in row))
    _print(table)


def _print(table: Any) -> None:
    """Through `print`, so that a closed pipe ends as it does elsewhere."""
    console = Console(force_jupyter=False, width=None if sys.stdout.isatty() else 160)
    with console.capture() as capture:
        console.print(table)
    encoding = sys.stdout.encoding
    for line in capture.get().encode(encoding, "replace").decode(encoding).splitlines():
        print(line.rstrip(), flush=True)
