import csv
import gzip
import io
import json
import random
import sys
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from vexlib.errors import InputError
from vexlib.reviews import limits, read_reviews, workbooks

BODIES = ['The café lid leaks, though it says "sealed"', "It doesn’t stop;\r\nloud too ", "NA", "null", "5"]
FRAME = pd.DataFrame({"stars": [1, 2, 3, 4, 5], "text": BODIES})
WRITERS = {
    "a.csv": lambda path: FRAME.to_csv(path),
    "semicolons.csv": lambda path: FRAME.to_csv(path, sep=";", index=False),
    "pipes.csv": lambda path: FRAME.to_csv(path, sep="|", index=False, quoting=csv.QUOTE_ALL),
    "bom.CSV": lambda path: FRAME.to_csv(path, index=False, encoding="utf-8-sig"),
    "windows.csv": lambda path: FRAME.to_csv(path, index=False, encoding="cp1252", lineterminator="\r\n"),
    "excel-unicode.txt": lambda path: FRAME.to_csv(path, sep="\t", index=False, encoding="utf-16"),
    "no-header.csv": lambda path: FRAME.assign(stars=[1, 5, 3, 4, 5]).to_csv(path, header=False),
    "a.tsv.gz": lambda path: FRAME.to_csv(path, sep="\t", index=False),
    "a.csv.zip": lambda path: FRAME.to_csv(path, index=False),
    "a.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "indented.json": lambda path: FRAME.to_json(path, orient="records", indent=2),
    "by-column.json": lambda path: FRAME.to_json(path),
    "no-suffix": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "a.parquet": lambda path: FRAME.to_parquet(path),
    "categories.parquet": lambda path: FRAME.astype("category").to_parquet(path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_cells_as_they_are(name, tmp_path, bodies):
    WRITERS[name](tmp_path / name)
    reviews = read_reviews(tmp_path / name)
    assert bodies(reviews) == BODIES
    assert reviews.table["rating"].iloc[[0, -1]].tolist() == [1, 5]
    assert reviews.paths == [tmp_path / name]


def test_workbook_with_notes_and_a_title(tmp_path, bodies):
    frame = FRAME.drop(index=1).assign(date=pd.Timestamp("2024-02-03"))
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"Comments": ["Exported on Monday"]}).to_excel(book, sheet_name="Notes", index=False)
        pd.DataFrame({"Reviews": []}).to_excel(book, sheet_name="Data", index=False)
        frame.to_excel(book, sheet_name="Data", startrow=2, startcol=1, index=False)
    reviews = read_reviews(tmp_path / "a.xlsx")
    assert bodies(reviews) == frame["text"].tolist()
    assert reviews.table["date"].tolist() == frame["date"].tolist()
    assert "Rows skipped on the sheet 'Notes': 2" in reviews.summary


@pytest.mark.parametrize("seed", range(12))
def test_any_cells_survive_a_round_trip(seed, tmp_path, bodies):
    rng = random.Random(seed)
    pieces = ["a", "é", " ", ",", ";", '"', "'", "\\", "\n", "\r\n", "\t", "|", "☕", "lid"]
    cells = ["".join(rng.choices(pieces, k=rng.randrange(12))) for _ in range(60)]
    pd.DataFrame({"rating": 3, "text": cells, "n": 1}).to_csv(tmp_path / "a.csv", sep=",;\t"[seed % 3])
    assert bodies(read_reviews(tmp_path / "a.csv")) == cells


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_review_per_line(name, write, bodies):
    lines = ["Nice, but the lid leaks", "Loud, and slow", "Great, product"]
    assert bodies(read_reviews(write("\n\n".join(lines), name))) == lines


@pytest.mark.parametrize("header", ["", "0\n", '""\n', "Review\n"])
def test_single_column(header, write, bodies):
    path = write(header + 'The lid leaks\n"Loud, and\nslow"\nGood\n')
    assert bodies(read_reviews(path)) == ["The lid leaks", "Loud, and\nslow", "Good"]


def test_standard_input(monkeypatch, bodies):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"text\nIt leaks\n"))))
    reviews = read_reviews("-")
    assert bodies(reviews) == bodies(reviews) == ["It leaks"]
    assert reviews.paths == []


@pytest.mark.parametrize("delimiter", "\t,")
@pytest.mark.parametrize("later", ["Fine", 'A "smart" lid', '"Smart" lid'])
def test_stray_quote_swallows_no_rows(delimiter, later, write, bodies):
    cells = ['"Best kettle ever', "It leaks", later, "Loud"]
    path = write(f"text{delimiter}stars\n" + "".join(f"{cell}{delimiter}1\n" for cell in cells))
    assert bodies(read_reviews(path)) == cells


def test_two_stray_quotes_in_a_tsv_are_no_pair(write, bodies):
    cells = ['"Best bag ever', "It tore", 'Too small for 15"']
    assert bodies(read_reviews(write("text\tstars\n" + "".join(f"{c}\t1\n" for c in cells)))) == cells


def test_quotes_escaped_by_backslash(write, bodies):
    assert bodies(read_reviews(write('stars,text\n1,"Not \\"quiet\\", sadly"\n'))) == ['Not "quiet", sadly']


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_first_accent_comes_late(encoding, write, bodies):
    path = write("text\n" + "The lid leaks all over the counter\n" * 9000 + "It doesn’t\n", encoding=encoding)
    assert bodies(read_reviews(path))[-1] == "It doesn’t"


def test_broken_bytes_are_counted(write):
    path = write(
        "text\nIt doesn’t pour\n".encode() + b"The lid leaks all over\n" * 4000 + b"Caf\xe9 stains\n"
    )
    assert "Records with unreadable characters: 1" in read_reviews(path).summary


def test_skipped_rows_are_counted_and_take_no_number(write):
    reviews = read_reviews(write("Reviews\nstars,text\n1,Leaks\n\n,\n2,\nstars,text\n3,Loud\n"))
    assert reviews.table[["row", "rating", "counted"]].to_numpy().tolist() == [
        [0, 1, True],
        [1, 2, False],
        [2, 3, True],
    ]
    assert set(reviews.summary[2:]) == {
        "Rows above the header skipped: 1",
        "Blank rows skipped: 2",
        "Repeated headers skipped: 1",
        "Records with no text: 1",
    }


@pytest.mark.parametrize(
    "document",
    [
        {"Reviews": [{"Content": "It leaks"}], "ProductInfo": {"Name": "Kettle", "Features": "Fast and hot"}},
        [{"title": "Kettle", "rating": 4.2, "reviews": [{"text": "It leaks"}]}],
        {"result": {"page": [{"body": "It leaks", "product": {"name": "Kettle"}}]}},
        {"text": "It leaks", "images": [{"url": "a.png"}], "items": [], "asin": "Kettle"},
    ],
)
def test_nested_json(document, write, bodies):
    reviews = read_reviews(write(json.dumps(document), "a.json"))
    assert bodies(reviews) == ["It leaks"]
    assert (reviews.table["product"].tolist(), reviews.scale) == (["Kettle"], None)


def test_half_an_emoji_keeps_the_length(write, bodies):
    assert bodies(read_reviews(write('{"text": "a \\ud83d b"}', "a.jsonl"))) == ["a \ufffd b"]


def test_archive_of_several_files(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in ("a.csv", "b.csv", "README.txt", "__MACOSX/._a.csv"):
            archive.writestr(name, f"text\nIt leaks {name}\n")
    reviews = read_reviews(tmp_path / "a.zip")
    assert [name[-11:] for name in reviews.table["file"]] == ["a.zip/a.csv", "a.zip/b.csv"]
    assert "Other files in the archive skipped: 1" in reviews.summary


@pytest.mark.parametrize("content", ["", "stars,text\n", "[]", '{"reviews": []}'])
def test_no_reviews(content, write):
    reviews = read_reviews(write(content, "a.csv" if "," in content else "a.json"))
    assert (len(reviews), list(reviews.batches(10)), reviews.scale) == (0, [], None)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "stars,text\n1,Fine\n2,Leaks, badly\n", "row 3 has 3 cells for 2 columns"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2 is not valid JSON"),
        ("a.json", '\n[\n{"text": "a"},\n]', "line [34] is not valid JSON"),
        ("a.json", "[" * 100_000, "damaged"),
        ("a.json", '{"columns": ["text"], "data": [["a"]]}', "lists with no names"),
        ("a.gz", gzip.compress(b"text\n" * 100)[:-12], "damaged"),
        ("a.zip", b"PK\x03\x04 cut off", "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0 cut off", "damaged"),
        ("a.parquet", b"PAR1 cut off", "damaged"),
        ("a.csv", "<!DOCTYPE html><p>Please sign in", "not a table"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(2000), "is not CSV"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_file_gets_one_line(name, content, message, write):
    with pytest.raises(InputError, match=f"{name}: .*{message}") as error:
        read_reviews(write(content, name))
    assert str(error.value).isprintable()


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(InputError, match="gone.csv: .*No such file"):
        read_reviews(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="cannot be read"):
        read_reviews(tmp_path)


@pytest.mark.parametrize("layout", ["text\n{}", 'stars,text\n1,"{}"\n2,Fine\n', '{{"text": "{}"}}'])
@pytest.mark.parametrize("piece", ["x" * 100, "x, " * 33 + "\n"])
def test_cell_limit(layout, piece, write):
    piece = piece if layout.startswith("stars") else piece.replace("\n", " ")
    with pytest.raises(InputError, match="over 10,000,000 characters"):
        read_reviews(write(layout.format(piece * (limits.MAX_CELL // 100 + 5))))


@pytest.mark.parametrize("name", ["a.csv.gz", "a.csv.zip", "a.xlsx"])
def test_unpacked_limit(name, tmp_path, monkeypatch):
    frame = pd.DataFrame({"text": ["It leaks. " * 100] * 500})
    (frame.to_excel if name.endswith("xlsx") else frame.to_csv)(tmp_path / name, index=False)
    assert len(read_reviews(tmp_path / name)) == 500
    monkeypatch.setattr(limits, "FREE_UNPACKED", 10_000)
    monkeypatch.setattr(workbooks, "MAX_WHOLE", 10_000)
    with pytest.raises(InputError, match="unpacks to over"):
        read_reviews(tmp_path / name)


def test_a_repeated_cell_counts_towards_the_size_of_parquet(tmp_path, monkeypatch):
    pd.DataFrame({"text": ["It leaks. " * 100] * 2000}).to_parquet(tmp_path / "a.parquet")
    monkeypatch.setattr(limits, "FREE_UNPACKED", 100_000)
    with pytest.raises(InputError, match="unpacks to over"):
        read_reviews(tmp_path / "a.parquet")


def test_a_far_cell_is_refused_and_a_far_style_is_not(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "text", "It leaks"
    book.active["Z1048576"].number_format = "0.00"
    book.save(tmp_path / "a.xlsx")
    assert len(read_reviews(tmp_path / "a.xlsx")) == 1
    book.active["Z1048576"] = "x"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="spans over"):
        read_reviews(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("above", "below", "note"),
    [
        ("", "Total,7\n", "Rows below the table skipped: 1"),
        ("", "GRAND TOTAL:,\n", "Rows below the table skipped: 1"),
        ("", "```\n", "Rows below the table skipped: 1"),
        (",(1-5)\n", "", "Rows of units skipped: 1"),
        (",$\n", "", "Rows of units skipped: 1"),
        ("---,---\n", "", "Rows of units skipped: 1"),
    ],
)
def test_rows_about_the_table_are_not_reviews(above, below, note, write, bodies):
    reviews = read_reviews(write(f"text,stars\n{above}Leaks,2\nLoud,5\n{below}"))
    assert (bodies(reviews), reviews.scale, reviews.summary[2:]) == (["Leaks", "Loud"], 5, [note])


def test_reviews_that_resemble_such_rows_are_kept(write, bodies):
    cells = ["[deleted]", "Total", "Total rubbish"]
    assert bodies(read_reviews(write("text,stars\n" + "".join(f"{cell},1\n" for cell in cells)))) == cells
    assert bodies(read_reviews(write("text\n[deleted]\nTotal\n"))) == cells[:2]
    for first in ("[deleted]", "(Broke in 2 days)"):
        assert bodies(read_reviews(write(f"text,stars\n{first},\nLeaks,1\n"))) == [first, "Leaks"]


@pytest.mark.parametrize("content", ['{"text": "Leaks"}', '[\n{"text": "Leaks"}\n]'])
def test_json_with_a_comment_and_a_code_fence(content, write, bodies):
    assert bodies(read_reviews(write(f"```json\n// exported today\n{content}\n```\n", "pasted"))) == ["Leaks"]


@pytest.mark.parametrize("short_of", [1, 2])
def test_the_only_accent_is_cut_by_the_end_of_a_block(short_of, write, bodies):
    path = write(("text\n" + "The lid leaks\n" * 6000)[: (1 << 16) - short_of] + "’t\n")
    assert bodies(read_reviews(path))[-1].endswith("’t")


def test_parquet_with_nested_and_typed_columns(tmp_path, bodies):
    when = pd.Timestamp("2024-02-03 23:30", tz="America/New_York")
    row = {"review": {"content": {"text": "Leaks"}}, "date": when, "id": 1234567890123.0, "stars": 2}
    pd.DataFrame([row]).to_parquet(tmp_path / "a.parquet")
    reviews = read_reviews(tmp_path / "a.parquet", text="review.content.text")
    assert bodies(reviews) == ["Leaks"]
    assert reviews.table.loc[0, ["id", "date", "rating"]].tolist() == [
        "1234567890123",
        pd.Timestamp("2024-02-03"),
        2,
    ]


def test_parquet_columns_of_any_type(tmp_path, bodies):
    odd = [pa.string_view(), pa.binary(), pa.binary_view(), pa.dictionary(pa.int8(), pa.string())]
    columns = {f"c{i}": pa.array(["x"] * 1200, kind) for i, kind in enumerate(odd)}
    columns |= {
        "tags": [["a"]] * 1200,
        "took": pa.array([1] * 1200, pa.duration("s")),
        "none": pa.nulls(1200),
    }
    pq.write_table(
        pa.table({"text": pa.array(["Leaks"] * 1200, pa.string_view()), **columns}), tmp_path / "a"
    )
    assert bodies(read_reviews(tmp_path / "a")) == ["Leaks"] * 1200
