import pandas as pd
import pytest

from vexlib.errors import InputError
from vexlib.reviews import read_reviews


def read(role, cells, **options):
    return read_reviews(pd.DataFrame({"text": "It leaks", role: cells}), **options)


def test_spellings_of_a_rating():
    cells = [4, 4.0, "4,0", "4.0 out of 5 stars", "★★★★☆", "⭐️⭐️⭐️⭐️", "4/5", "Rated 4 stars", "FOUR", "４"]
    reviews = read("rating", cells)
    assert (set(reviews.table["rating"]), reviews.scale) == ({4}, 5)


@pytest.mark.parametrize(
    ("cells", "scale"), [([2, 9], 10), (["2/10", "4/10"], 10), ([20, 80], 100), ([1, 2], 5), ([None], None)]
)
def test_scale(cells, scale):
    assert read("rating", cells).scale == scale


def test_bad_ratings_are_counted_and_do_not_set_the_scale():
    reviews = read("rating", [3] * 30 + [45, "#DIV/0!", "-1", "good", "n/a", None])
    assert (reviews.scale, reviews.table["rating"].count()) == (5, 30)
    assert "Unreadable ratings: 4" in reviews.summary


def test_two_scales_are_refused(write):
    with pytest.raises(InputError, match="one scale"):
        read("rating", ["4/5", "4/10"])
    with pytest.raises(InputError, match="one scale"):
        read_reviews([write("text,stars\nLeaks,4\n", "a.csv"), write("text,stars\nLoud,9\n", "b.csv")])


def test_spellings_of_a_date():
    cells = [
        *("2024-02-03", "2024/02/03", "2024-02-03T23:30:00-08:00", "2024-02-03 01:02:03.456 UTC", "20240203"),
        *(
            "February 3, 2024",
            "3 Feb 2024",
            "3-Feb-24",
            "Feb 3rd, 2024 at 9:05 PM",
            "Sat, 03 Feb 2024 10:00 GMT",
            "Sat Feb 03 2024 10:00:00 GMT+0100 (Central European Standard Time)",
        ),
        *("Reviewed in India on 3 February 2024", "Sat Feb 03 10:00:00 +0000 2024", "03/02/2024 9:47"),
        *(45325, 45325.75, 1706961600, 1706961600123, pd.Timestamp("2024-02-03 23:00", tz="Asia/Tokyo")),
    ]
    assert read("date", cells, dayfirst=True).table["date"].tolist() == [pd.Timestamp("2024-02-03")] * len(
        cells
    )


def test_bad_dates_are_counted():
    reviews = read("date", ["2 days ago", "March 3", "2024", "31/02/2024", "2024-13-01", "9" * 400, None])
    assert "Unreadable dates: 6" in reviews.summary


@pytest.mark.parametrize(("proof", "month"), [("13/02/2024", 2), ("02/13/2024", 1)])
def test_one_date_settles_the_order_for_the_column(proof, month):
    assert read("date", ["01/02/2024"] * 6000 + [proof]).table["date"][0].month == month


@pytest.mark.parametrize("cells", [["01/02/2024"], ["1.2.24", "13.2.24", "2.13.24"]])
def test_day_and_month_are_never_guessed(cells):
    with pytest.raises(InputError, match="--day-first or --month-first"):
        read("date", cells)
    assert read("date", cells, needs=("rating",)).table["date"].isna().all()
    assert read("date", cells, dayfirst=True).table["date"][0] == pd.Timestamp("2024-02-01")
    assert read("date", cells, dayfirst=False).table["date"][0] == pd.Timestamp("2024-01-02")


def test_spellings_of_a_product_are_one():
    products = read("product", ["KETTLE", "Kettle", " Kettle", "kettle.", "Kettle+", None]).table["product"]
    assert products.fillna("").tolist() == ["Kettle"] * 4 + ["Kettle+", ""]


def test_a_short_year_that_may_come_first_is_not_taken_for_the_day():
    cells = ["24-02-03", "24-02-11", "23-12-25"]
    with pytest.raises(InputError, match="may have its year first"):
        read("date", cells)
    assert read("date", cells, dayfirst=True).table["date"].dt.day.tolist() == [24, 24, 23]
    assert read("date", ["24-02-23", "13-02-24", "25-02-24"]).table["date"].dt.day.tolist() == [24, 13, 25]
