import numpy as np
import pandas as pd
import pytest

from vexlib.issues.trends import periods, verdicts


def spread(days, size):
    return pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(size) * days // size, "D"))


def moving(found):
    return bool({"rising", "falling"} & set(found))


@pytest.mark.parametrize(
    ("days", "size", "unit"),
    [(20, 1000, "day"), (90, 1000, "week"), (365, 1000, "month"), (365, 50, "quarter"), (5000, 9000, "year")],
)
def test_periods_suit_the_range_and_the_volume(days, size, unit):
    found, chosen = periods(spread(days, size))
    assert chosen == unit
    assert found.notna().all() and found.is_monotonic_increasing


def test_a_stray_date_does_not_stretch_the_range():
    dates = spread(365, 500)
    dates[7], dates[8] = pd.Timestamp("1970-01-01"), pd.NaT
    found, unit = periods(dates)
    assert (unit, found[7], found[499]) == ("month", "2020-01 and before", "2020-12")
    assert pd.isna(found[8])


def test_a_steady_share_of_growing_reviews_is_steady():
    totals = np.array(range(500, 3000, 200))
    assert verdicts(np.array([totals // 10, [50] * 13]), totals) == ["steady", "falling"]


def test_too_little_data_gets_no_verdict():
    assert verdicts(np.array([[0, 0, 0, 1, 3, 5]]), np.full(6, 20)) == [""]
    assert verdicts(np.array([[0, 0, 0, 50, 100]]), np.array([200, 0, 0, 200, 200])) == [""]


def test_a_certain_but_tiny_change_is_steady():
    assert verdicts(np.linspace([100_000], [110_000], 12, axis=1), np.full(12, 1_000_000)) == ["steady"]


@pytest.mark.parametrize("when", range(12))
def test_one_burst_is_not_a_trend(when):
    counts = np.full((1, 12), 20)
    counts[0, when] = 400
    assert verdicts(counts, np.full(12, 1000)) == ["steady" if when in (5, 6) else ""]


def test_shuffled_dates_rarely_raise_an_alarm_in_any_issue():
    random = np.random.default_rng(0)
    dates = pd.Series(pd.Timestamp("2025-01-01") - pd.to_timedelta(random.exponential(200, 2000), "D"))
    codes = periods(dates)[0].cat.codes.to_numpy()
    has_issue = random.random((40, 2000)) < np.geomspace(0.2, 0.005, 40)[:, None]
    totals, alarms = np.bincount(codes), []
    for _ in range(400):
        shuffled = random.permutation(codes)
        counts = np.array([np.bincount(shuffled[row], minlength=len(totals)) for row in has_issue])
        alarms.append(moving(verdicts(counts, totals)))
    assert np.mean(alarms) <= 0.05


def test_shares_that_jump_about_rarely_raise_an_alarm():
    random, totals = np.random.default_rng(0), np.full(24, 2000)
    files = (random.binomial(totals, random.beta(2, 38, (30, 24))) for _ in range(400))
    assert np.mean([moving(verdicts(counts, totals)) for counts in files]) <= 0.05


def test_a_real_change_is_found_among_many_issues():
    random, totals = np.random.default_rng(0), np.full(24, 200)
    shares = np.vstack([np.linspace(0.03, 0.1, 24), np.repeat([0.1, 0.03], 12), np.full((28, 24), 0.05)])
    found = [verdicts(random.binomial(totals, shares), totals)[:2] for _ in range(100)]
    assert found.count(["rising", "falling"]) >= 85
