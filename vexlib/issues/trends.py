"""Whether an issue's share of the reviews is rising or falling."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr

UNITS = {"D": "day", "W": "week", "M": "month", "Q": "quarter", "Y": "year"}
MOST_PERIODS = 36
FEWEST_PERIODS = 4
FEWEST_REVIEWS = 10  # in an average period, and of an issue that gets a verdict
FALSE_ALARMS = 0.05  # the chance of calling any issue of a file rising or falling when none is
LEAST_CHANGE = 1.25  # between the fitted shares of the earlier and the later half of the reviews


class Breakdown(NamedTuple):
    """Counted reviews by period or product: all of them, and a row for each issue."""

    labels: list[str]
    totals: np.ndarray
    counts: np.ndarray


def periods(dates: pd.Series) -> tuple[pd.Series, str]:
    """Each date's period, as ordered labels, and the shortest unit that leaves the periods well filled.

    The first and last 1% of dates join the outer periods, so that a stray 1970 cannot stretch the range.
    """
    known = dates.dropna()
    if known.empty:
        return pd.Series(pd.Categorical([], categories=[])).reindex(dates.index), ""
    first, last = known.quantile([0.01, 0.99], interpolation="nearest")
    most = min(MOST_PERIODS, max(len(known) // FEWEST_REVIEWS, FEWEST_PERIODS))
    unit = next((u for u in UNITS if (last.to_period(u) - first.to_period(u)).n < most), "Y")
    span = pd.period_range(first, last, freq=unit)
    steps = pd.PeriodIndex(known, freq=unit).asi8 - span[0].ordinal
    labels = [str(period).split("/")[0] for period in span]  # a week goes by its Monday
    labels[0] += " and before" * bool(steps.min() < 0)
    labels[-1] += " and after" * bool(steps.max() >= len(span))
    found = pd.Categorical.from_codes(steps.clip(0, len(span) - 1), labels, ordered=True)
    return pd.Series(found, known.index).reindex(dates.index), UNITS[unit]


def verdicts(counts: np.ndarray, totals: np.ndarray) -> list[str]:
    """For each row of reviews by period, out of `totals`: rising, falling, steady, or "" if unclear.

    This is the Cochran-Armitage test with rank scores, its variance widened by the scatter about the fitted
    line so that a burst is no trend, and Bonferroni's allowance for the number of issues.

    >>> verdicts(np.array([[5, 9, 16, 22, 30, 34], [20, 22, 19, 21, 20, 18]]), np.full(6, 200))
    ['rising', 'steady']
    """
    counts, totals = counts[:, totals > 0], totals[totals > 0]
    if len(totals) < FEWEST_PERIODS:
        return [""] * len(counts)
    # Ranks, from -0.5 to 0.5, keep a thin early period from levering the line.
    when = (totals.cumsum() - totals / 2) / totals.sum() - 0.5
    spread = totals @ when**2
    share, slope = counts.sum(axis=1) / totals.sum(), counts @ when / spread
    misses = counts / totals - share[:, None] - slope[:, None] * when
    freedom = len(totals) - 2
    binomial = (share * (1 - share)).clip(1e-12)
    variances = np.stack([binomial, np.maximum(binomial, misses**2 @ totals / freedom)])
    chances = 2 * stdtr(freedom, -abs(slope) * np.sqrt(spread / variances))
    tested = counts.sum(axis=1) >= FEWEST_REVIEWS
    large = share + abs(slope) / 4 >= LEAST_CHANGE * (share - abs(slope) / 4)
    changed, lasting = large & (chances * tested.sum() < FALSE_ALARMS)
    # A change that may be only a burst is not a trend, but neither is it steady.
    unknown = ~tested | (changed & ~lasting)
    return np.select([unknown, ~changed, slope > 0], ["", "steady", "rising"], "falling").tolist()
