import os
import random
from pathlib import Path

import pandas as pd
import pytest

from vexlib.errors import InputError
from vexlib.reviews import read_reviews, table

LONG = "The lid leaks all over the counter each time that I pour"


def random_reviews(seed):
    rng = random.Random(seed)
    return pd.DataFrame(
        {
            "review_id": rng.choice([None, f"review-{rng.randrange(60)}"]),
            "text": rng.choice(["", "Good app", f"{LONG} {rng.randrange(9)}"]),
            "rating": rng.choice([None, 1, 5]),
            "product": rng.choice([None, "Kettle", "kettle", "Toaster"]),
        }
        for _ in range(80)
    )


def counted(source):
    reviews = read_reviews(source)
    rows = reviews.table.join(reviews.texts(reviews.table.index)).query("counted")
    return sorted(map(repr, rows[["id", "rating", "product", "body"]].to_numpy().tolist()))


@pytest.mark.parametrize("seed", range(4))
def test_the_same_reviews_count_when_shuffled_or_given_twice(seed, tmp_path):
    frame = random_reviews(seed)
    shuffled = frame.sample(frac=1, random_state=seed)
    frame.to_csv(tmp_path / "a.csv")
    shuffled.to_csv(tmp_path / "b.csv")
    assert counted(frame) == counted(shuffled) == counted([tmp_path / "a.csv", tmp_path / "b.csv"])
    assert 10 < len(counted(frame)) < (frame["text"] != "").sum()


def test_long_texts_are_duplicates_and_short_ones_are_not():
    reviews = read_reviews([LONG] * 20 + ["Good app"] * 3)
    assert reviews.table["counted"].tolist() == [True] + [False] * 19 + [True] * 3
    assert "Duplicates, counted once: 19" in reviews.summary


def test_products_keep_texts_apart_and_ids_join_them():
    frame = pd.DataFrame({"text": [LONG, LONG, "Ok", "Ok"], "sku": list("ABAA"), "review_id": list("1233")})
    assert read_reviews(frame).table["counted"].tolist() == [True, True, True, False]


def test_several_files_with_their_own_serial_numbers(write):
    paths = [write("id,text\n1,Leaks\n2,Loud\n", "a.csv"), write('{"id": 1, "body": "Slow"}', "b.jsonl")]
    rows = read_reviews(paths).table
    assert list(rows) == ["row", "file", "id", "rating", "date", "product", "counted"]
    assert rows["row"].tolist() == [0, 1, 0]
    assert [Path(name).name for name in rows["file"]] == ["a.csv", "a.csv", "b.jsonl"]
    assert rows["counted"].all()


def test_missing_text_keeps_its_place(bodies):
    for source in (["Leaks", None, "", "NA"], pd.Series(["Leaks", None, "", "NA"], index=[9, 3, 3, 1])):
        reviews = read_reviews(source)
        assert bodies(reviews) == ["Leaks", "", "", "NA"]
        assert reviews.table["counted"].tolist() == [True, False, False, True]
    assert read_reviews(reviews) is reviews


def test_file_names_are_not_taken_for_reviews(write):
    with pytest.raises(InputError, match="give files as `Path`"):
        read_reviews([str(write("text\nLeaks\n"))])
    assert len(read_reviews(["It cannot open my reviews.csv", "x" * 5000 + "\0.csv"])) == 2


def test_files_with_different_columns_are_named_in_the_summary(write):
    first, second = write("text\nLeaks\n", "a.csv"), write("body\nLoud\n", "b.csv")
    assert read_reviews([first, second]).summary[1:] == [
        f"Columns of {first}: text = 'text'",
        f"Columns of {second}: text = 'body'",
    ]


def test_a_mixed_list_is_refused():
    with pytest.raises(InputError, match="only Paths or only reviews"):
        read_reviews([Path("a.csv"), "It leaks"])


@pytest.mark.parametrize("characters", [1, 100, 10**9])
def test_batches_and_texts_cross_chunks(characters, monkeypatch):
    monkeypatch.setattr(table, "CHUNK", 7)
    frame = pd.DataFrame({"title": [f"t{i}" for i in range(50)], "body": [f" b{i}\r\n" for i in range(50)]})
    reviews = read_reviews(frame)
    batches = list(reviews.batches(characters))
    rows = [
        (b.first + i, *row) for b in batches for i, row in enumerate(zip(b.titles, b.bodies, strict=True))
    ]
    assert rows == list(frame.itertuples(name=None))
    assert all(characters <= len("".join(b.titles + b.bodies)) < characters + 10 for b in batches[:-1])
    assert reviews.texts([49, 0, 7, 7]).equals(frame.loc[[49, 0, 7, 7]])


def test_another_language_is_reported():
    spanish, chinese = "La tapa gotea cada vez que sirvo agua caliente", "盖子每次倒水的时候都会漏水"
    assert "About 67% of the reviews are not in English" in read_reviews([LONG, spanish, chinese]).summary[-1]
    assert "English" not in read_reviews([LONG, "Superb", "👍👍"]).summary[-1]


@pytest.mark.parametrize(
    ("name", "records", "columns"),
    [
        *(
            (f"amazon-products/{name}.csv", records, "reviewText summary overall unixReviewTime asin")
            for name, records in {"headphones": 950, "keyboard": 809, "mouse": 306, "router": 585}.items()
        ),
        ("review-exports/earphones.csv", 14337, "ReviewBody ReviewTitle ReviewStar Product"),
        ("review-exports/social-app.csv", 40435, "review_description rating review_date"),
        ("review-exports/wired-mouse.csv", 2698, "body title rating product"),
        (
            "review-exports/hair-dryers.xlsx",
            11470,
            "review_body review_headline star_rating review_date product_title review_id",
        ),
        ("review-exports/batteries.csv", 2815, "desc title rating date asin"),
        ("review-exports/smart-speakers.tsv", 3150, "verified_reviews rating date variation"),
        ("review-exports/wireless-mouse.csv", 2549, "Review Star Rating Review Dates"),
        ("review-exports/clothing.csv.zip", 23486, "Review Text Title Rating Clothing ID"),
    ],
)
def test_real_exports(name, records, columns):
    path = Path(os.environ.get("VEXLIB_DATA", ""), name)
    if not path.exists():
        pytest.skip(f"{name} is not in the folder that VEXLIB_DATA names")
    reviews = read_reviews(path)
    assert (len(reviews), " ".join(reviews.summary[1].split("'")[1::2])) == (records, columns)


def test_a_products_id_is_not_a_reviews_even_if_a_sample_cannot_tell():
    frame = pd.DataFrame(
        {"id": [f"p{i // 4}" for i in range(4000)], "review": [f"Fault {i}" for i in range(4000)]}
    )
    table = read_reviews(frame).table
    assert table.counted.all() and "id" not in table


def test_a_weekday_does_not_swap_day_and_month():
    frame = pd.DataFrame({"review": ["Leaks", "Loud"], "date": ["Sat, 03/02/2024", "Tue, 13/02/2024"]})
    assert read_reviews(frame).table.date.dt.month.tolist() == [2, 2]


def test_no_stars_means_unrated():
    frame = pd.DataFrame({"review": ["Leaks", "Loud", "Fine"], "stars": [0, 1, 5]})
    assert read_reviews(frame).table.rating.isna().tolist() == [True, False, False]


def test_a_missing_text_in_a_single_column_keeps_its_number(tmp_path):
    pd.DataFrame({"review": ["Leaks", None, "Loud"]}).to_csv(tmp_path / "a.csv", index=False)
    assert read_reviews(tmp_path / "a.csv").table.counted.tolist() == [True, False, True]


def test_a_data_frame_with_columns_of_any_type():
    dates = pd.Series(pd.to_datetime(["2024-01-02", None]))
    frame = pd.DataFrame({"text": ["Leaks", None], "date": dates, "month": dates.dt.to_period("M")})
    frame = frame.assign(band=pd.cut([1, 2], 2), id=pd.array([1234567890123.0, None], "double[pyarrow]"))
    first = read_reviews(frame.assign(stars=pd.array([2, None], "Int64"))).table.iloc[0]
    assert first[["id", "date", "rating"]].tolist() == ["1234567890123", dates[0], 2]


def test_columns_cannot_be_named_after_reading():
    with pytest.raises(InputError, match="already read"):
        read_reviews(read_reviews(["Leaks"]), text="body")
