import itertools
import threading

import pytest

from analysis.core import forecasts
from analysis.core.forecasts import Forecast, forecasting
from analysis.core.progress import STARTING, SUMMARISING, Progress


def replay(reports, end_s, rows):
    """What is shown each second, of reports by the second at which they come."""
    shown, now = [], 0
    forecast = Forecast(shown.append, rows, lambda: now)
    for now in range(end_s):
        if now in reports:
            forecast(reports[now])
        else:
            forecast.repeat()
    return shown


@pytest.mark.parametrize("start_s", [5, 30, 50])
def test_from_a_quarter_on_the_time_left_is_within_a_factor_of_two(start_s):
    sampling = {at: Progress("Sampling", at / 100, 95 - at) for at in range(start_s, 95, 10)}
    shown = replay({0: STARTING, **sampling, 95: SUMMARISING}, 100, rows=100_000)
    for at in range(25, 98):
        assert 0.5 <= shown[at].seconds_left / (100 - at) <= 2, at


def test_a_fit_that_starts_again_does_not_go_backwards():
    again = Progress("Warming up", 0.3, 50)
    shown = replay({0: Progress("Sampling", 0.8, 5), 5: again}, 8, rows=10)
    assert all(one.fraction <= other.fraction for one, other in itertools.pairwise(shown))
    assert (shown[-1].stage, shown[-1].fraction) == ("Warming up", 0.8)
    assert shown[-1].seconds_left > 45


def test_a_stage_that_outlasts_its_estimate_is_not_shown_as_over():
    assert replay({0: SUMMARISING}, 61, rows=10)[-1].seconds_left == 30


def test_silent_work_is_reported_until_it_ends(monkeypatch):
    monkeypatch.setattr(forecasts, "_TICK_S", 0.01)
    heard, before = threading.Semaphore(0), threading.active_count()
    with forecasting(lambda progress: heard.release(), 10):
        assert all(heard.acquire(timeout=5) for _ in range(3))
    assert threading.active_count() == before
