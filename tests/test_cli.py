import errno
import gzip
import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pandas as pd
import pytest

from vexlib import api

METHODS = {"issues": "markov", "expressions": "markov", "targets": "patterns"}
every_method = pytest.mark.parametrize(
    ("name", "method"), [(name, method) for name, fast in METHODS.items() for method in ("encoder", fast)]
)


def assert_refused(ended, cause, code=2):
    assert (ended.code, ended.out) == (code, "")
    (line,) = ended.err.splitlines()
    assert line.startswith("vexlib: ") and cause in line and line.isprintable()


def python(script, *arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.run([sys.executable, "-c", script, *arguments], timeout=300, **pipes)


@every_method
def test_data_goes_to_standard_output_and_the_summary_to_standard_error(command, rated, name, method):
    shown = command(name, rated, "--method", method)
    assert shown.code == 0 and len(shown.out.splitlines()) > 1
    assert "Records read: 24" in shown.err and "Records" not in shown.out
    piped = command(name, rated, "--method", method, "-o", "-")
    assert pd.read_csv(io.StringIO(piped.out)).row.between(0, 23).sum() >= 12


@every_method
@pytest.mark.parametrize("content", ["", "review,stars\n,1\n"])
def test_empty_input_gives_an_empty_result_in_every_format(command, tmp_path, name, method, content):
    (tmp_path / "in.csv").write_text(content)
    arguments = [name, tmp_path / "in.csv", "--method", method]
    assert command(*arguments).code == 0
    for kind in ["csv", "jsonl", "parquet"] + ["json", "html"] * (name == "issues"):
        assert command(*arguments, "-o", tmp_path / f"out.{kind}").code == 0
    for table in (pd.read_csv(tmp_path / "out.csv"), pd.read_parquet(tmp_path / "out.parquet")):
        assert table.empty and "start" in table
    assert (tmp_path / "out.jsonl").read_text() == ""
    assert name != "issues" or json.loads((tmp_path / "out.json").read_text())["mentions"] == []


@pytest.mark.parametrize("name", ["train", "lexicon"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "ratings"),
        ("review\nIt broke\n", "ratings"),
        ("review,stars\nIt broke,\n,5\n", "ratings"),
        ("review,stars\nI love it,5\nIt works,4\n", "positive"),
        ("review,stars\nIt broke,1\n", "negative"),
    ],
)
def test_learning_needs_two_classes(command, tmp_path, name, content, cause):
    (tmp_path / "in.csv").write_text(content)
    assert_refused(command(*name.split(), tmp_path / "in.csv", "-o", tmp_path / "out.csv"), cause)
    assert list(tmp_path.iterdir()) == [tmp_path / "in.csv"]


def test_a_trained_model_is_used(command, rated, tmp_path):
    assert "not enough titles" in command("train", rated, "-o", tmp_path / "model").err
    found = pd.read_csv(io.StringIO(command("expressions", rated, "--model", tmp_path / "model", "-o-").out))
    expected = api.find_expressions(rated, model=api.train_model(rated))
    assert found.probability.tolist() == pytest.approx(expected.probability.tolist())
    assert ((found.probability > 0.5) == (found.row < 12)).all()


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
def test_a_learned_lexicon_is_used(command, rated, tmp_path, kind):
    lexicon = tmp_path / f"lexicon.{kind}"
    assert "broke" in command("lexicon", rated).out
    assert command("lexicon", rated, "-o", lexicon).code == 0
    ended = command("targets", rated, "--method", "patterns", "--lexicon", lexicon, "-o", "-")
    expected = api.find_targets(rated, method="patterns", lexicon=api.learn_lexicon(rated))
    assert pd.read_csv(io.StringIO(ended.out)).score.tolist() == pytest.approx(expected.score.tolist())


def test_standard_input_and_several_files(command, rated, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"id,review\nA1,Ok\nB2,It broke\n")))
    found = pd.read_csv(io.StringIO(command("expressions", rated, "-", "--method", "markov", "-o", "-").out))
    assert found.file.nunique() == 2
    assert found[["row", "id", "text"]].iloc[-1].tolist() == [1, "B2", "It broke"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("issues", "--sample"),
        ("issues absent.csv", "absent.csv"),
        ("issues \x1b[2J.csv", "[2J.csv"),
        ("issues .", "."),
        ("issues rated.csv --wrong", "--help"),
        ("issues rated.csv --text absent", "'body'"),
        ("issues rated.csv --model absent", "absent"),
        ("issues rated.csv --model rated.csv", "damaged"),
        ("issues rated.csv --topics absent.csv", "absent.csv"),
        ("targets rated.csv --lexicon rated.csv", "rated.csv"),
        ("expressions rated.csv --workers 0 -o out.csv", "at least 1"),
        ("train rated.csv", "--output"),
    ],
)
def test_wrong_input_ends_in_one_line(command, rated, monkeypatch, line, cause):
    monkeypatch.chdir(rated.parent)
    assert_refused(command(*line.split()), cause)
    assert list(rated.parent.iterdir()) == [rated]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("issues rated.csv -o absent/out.csv", "cannot write"),
        ("issues rated.csv -o out.xlsx", ".parquet"),
        ("targets rated.csv -o out.html", ".parquet"),
        ("train rated.csv -o -", "file name"),
        ("train rated.csv -o ./rated.csv", "is an input"),
        ("issues --sample --topics rated.csv -o rated.csv", "is an input"),
        ("targets --sample --lexicon rated.csv -o rated.csv", "is an input"),
    ],
)
def test_a_wrong_output_is_refused_before_any_reading(command, rated, monkeypatch, line, cause):
    monkeypatch.chdir(rated.parent)
    monkeypatch.setattr("vexlib.commands.read_reviews", Mock(side_effect=AssertionError))
    assert_refused(command(*line.split()), cause)


@pytest.mark.parametrize(
    ("error", "cause", "code"),
    [(KeyboardInterrupt(), "interrupted", 130), (MemoryError(), "memory", 1), (OSError("full"), "full", 1)],
)
def test_a_failure_midway_keeps_the_old_output(command, rated, monkeypatch, error, cause, code):
    output = rated.with_name("out.csv")
    output.write_text("old")
    monkeypatch.setattr("vexlib.methods.expressions", Mock(side_effect=error))
    assert_refused(command("expressions", rated, "-o", output), cause, code)
    assert output.read_text() == "old" and set(rated.parent.iterdir()) == {rated, output}


def test_the_file_behind_standard_input_is_an_input(rated):
    script = (
        "import pathlib as p, sys, vexlib.files as f; f.check_writable(p.Path(sys.argv[1]), [p.Path('-')])"
    )
    with rated.open() as file:
        assert "is an input" in python(script, rated, stdin=file).stderr


# Python ignores an exception in a finaliser, and these run at any moment.
SIGNALLED = """
import signal, sys, vexlib.cli
class Finalised:
    def __del__(self):
        signal.raise_signal({number})
sys.addaudithook(lambda event, values: ({moment}) and Finalised() and None)
vexlib.cli.main()
"""


@pytest.mark.parametrize(
    ("number", "moment"),
    [
        (signal.SIGINT, "event == 'import' and values[0] == 'numpy'"),
        (signal.SIGTERM, "event == 'open' and '.vexlib-' in str(values[0]) and values[1] == 'w'"),
    ],
    ids=["while importing", "while writing"],
)
def test_a_signal_ends_in_one_line_and_leaves_no_draft(rated, number, moment):
    script = SIGNALLED.format(number=int(number), moment=moment)
    ended = python(script, "expressions", rated, "-o", rated.with_name("out.csv"))
    assert (ended.returncode, ended.stderr) == (128 + number, "vexlib: interrupted\n")
    assert list(rated.parent.iterdir()) == [rated]


@pytest.mark.parametrize("output", [[], ["-o", "-"]])
def test_a_closed_pipe_ends_quietly(rated, output):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        ended = python("from vexlib.cli import main; main()", "lexicon", rated, *output, stdout=pipe)
    assert (ended.returncode, ended.stderr) == (141, "")


def test_help_imports_no_heavy_library():
    script = "import atexit, sys, vexlib.cli; atexit.register(lambda: print(*sys.modules)); vexlib.cli.main()"
    ended = python(script, "--help")
    assert ended.returncode == 0 and "expressions" in ended.stdout
    loaded = set(ended.stdout.splitlines()[-1].split())
    assert "vexlib" in loaded and not loaded & {"numpy", "pandas", "polars", "rich", "numba", "onnxruntime"}


def test_the_version_is_the_changelogs_and_the_citations(command, capsys):
    with pytest.raises(SystemExit):
        command("--version")
    version = capsys.readouterr().out.split()[1]
    root = Path(__file__).parents[1]
    assert (root / "CHANGELOG.md").read_text().startswith(f"# Changelog\n\n## {version}\n")
    assert f"\nversion: {version}\n" in (root / "CITATION.cff").read_text()


def test_a_file_that_unpacks_to_gigabytes_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"It leaks\n" * 1_000_000) * 2000)
    capped = """import resource, vexlib.cli
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
vexlib.cli.main()"""
    ended = python(capped, "issues", tmp_path / "a.gz")
    assert (ended.returncode, len(ended.stderr.splitlines())) == (2, 1) and "unpacks to over" in ended.stderr


def test_a_full_temporary_folder_is_not_blamed_on_the_input(command, rated, monkeypatch):
    monkeypatch.setattr("vexlib.reviews.table._spool", Mock(side_effect=OSError(errno.ENOSPC, "full")))
    assert_refused(command("issues", rated), "set TMPDIR", code=1)
