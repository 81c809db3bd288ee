from functools import partial

import pandas as pd
import pytest

from vexlib.output import STANDARD_OUTPUT, printable, write_table

READERS = {
    "csv": partial(pd.read_csv, keep_default_na=False),
    "JSONL": partial(pd.read_json, lines=True),
    "parquet": pd.read_parquet,
}


@pytest.mark.parametrize("kind", READERS)
def test_batches_come_back_as_one_table(tmp_path, kind):
    table = pd.DataFrame({"text": ['a, "b"\nc', "NA", "é😀"], "score": [-1.5, 0.25, 2]})
    table["field"] = pd.Categorical(["title", "body", "body"])
    write_table([table[:0], table[:1], table[:0], table[1:]], tmp_path / f"out.{kind}")
    assert READERS[kind](tmp_path / f"out.{kind}").values.tolist() == table.values.tolist()


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@x", "\t=x", "\r=x", "'=x"])
def test_a_formula_is_text_in_csv_and_untouched_elsewhere(tmp_path, text):
    for kind, read in READERS.items():
        write_table([pd.DataFrame({"text": [text, "'s", "a=b"]})], tmp_path / f"out.{kind}")
        assert read(tmp_path / f"out.{kind}").text.tolist() == ["'" * (kind == "csv") + text, "'s", "a=b"]


def test_csv_on_a_terminal_has_no_escape_code(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.buffer.isatty", lambda: True)
    write_table([pd.DataFrame({"text": ["a\x1b[2Jb"]})], STANDARD_OUTPUT)
    assert capsys.readouterr().out == "text\na [2Jb\n"


def test_printable_is_one_line_without_controls():
    assert printable("é\x1b[31m\r\n\x9b\u202eb") == "é [31m b"


@pytest.mark.parametrize("kind", READERS)
def test_a_failure_midway_leaves_no_file(tmp_path, kind):
    def frames():
        yield pd.DataFrame({"a": [1]})
        raise MemoryError

    with pytest.raises(MemoryError):
        write_table(frames(), tmp_path / f"out.{kind}")
    assert not list(tmp_path.iterdir())
