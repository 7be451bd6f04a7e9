from datetime import timedelta

import pytest
from django.utils import timezone

from behaviour.fits.actions import submit_fit
from behaviour.fits.models import Fit
from behaviour.fits.tasks import run_fit
from behaviour.jobs.attempts import Attempt
from behaviour.jobs.models import Status
from behaviour.jobs.sweeping import MAX_ATTEMPTS, sweep
from tests.service import stored


@pytest.fixture
def fit(lab, dataset):
    return submit_fit(lab.owner, dataset.reading, {})[0]


def current(fit):
    return Fit.objects.get(pk=fit.pk)


def test_a_fit_cancelled_in_the_queue_never_starts(fit):
    fit.cancel()
    run_fit()
    assert (current(fit).status, current(fit).attempts) == (Status.CANCELLED, 0)


def test_one_persons_twenty_fits_do_not_starve_anothers_one(lab, dataset):
    lab.project.memberships.update(role="editor")
    for seed in range(20):
        submit_fit(lab.owner, dataset.reading, {"seed": seed})
    first = Attempt(Fit)
    assert first.claim().spec["seed"] == 0
    for seed in (20, 21):
        submit_fit(lab.viewer, dataset.reading, {"seed": seed})
    first.finish(Status.DONE)
    assert [Attempt(Fit).claim().spec["seed"] for _ in range(5)] == [20, 1, 21, 2, 3]


def test_unsuitable_data_fail_with_the_cause(lab):
    text = "time,lon,lat,alt\n" + "".join(f"2024-05-01 10:0{n},8.0{n},47,50{n}\n" for n in range(3))
    fit, _ = submit_fit(lab.owner, stored(lab, text).reading, {})
    run_fit()
    assert current(fit).status == Status.FAILED
    assert "Too few fixes" in current(fit).message


def test_a_silent_workers_job_goes_to_another_and_its_late_result_is_refused(fit, published):
    first = Attempt(Fit)
    assert first.claim()
    sweep(60)
    assert Attempt(Fit).claim() is None

    long_ago = timezone.now() - timedelta(minutes=2)
    Fit.objects.update(heartbeat=long_ago, published=long_ago)
    sweep(60)
    assert published.count("fits") == 2
    assert Attempt(Fit).claim()
    assert not first.finish(Status.DONE)


def test_a_job_that_keeps_losing_its_worker_ends(fit):
    for _ in range(MAX_ATTEMPTS):
        assert Attempt(Fit).claim()
        sweep(-1)
    assert current(fit).status == Status.ERRORED
