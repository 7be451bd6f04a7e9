import threading
from datetime import timedelta

import psutil
import pytest
from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone
from kombu.exceptions import OperationalError

from behaviour.celery import app
from behaviour.fits.actions import submit_fit
from behaviour.fits.models import Fit
from behaviour.fits.tasks import run_fit
from behaviour.jobs.attempts import Attempt
from behaviour.jobs.models import Status
from behaviour.jobs.sweeping import MAX_ATTEMPTS, sweep
from tests.product import is_alive, wait_for
from tests.service import stored


@pytest.fixture
def fit(lab, dataset):
    return submit_fit(lab.owner, dataset.reading, {})


def current(fit):
    return Fit.objects.get(pk=fit.pk)


def run_until_child_started(fit):
    worker = threading.Thread(target=run_fit, args=[str(fit.id)])
    worker.start()
    wait_for(lambda: current(fit).stage)
    [child] = [
        each for each in psutil.Process().children() if "behaviour.fits.child" in each.cmdline()
    ]
    return worker, child


def test_a_message_delivered_twice_gives_one_result(fit):
    run_fit(str(fit.id))
    run_fit(str(fit.id))
    fit = current(fit)
    assert (fit.status, fit.attempts, fit.verdict) == (Status.DONE, 1, "converged")
    assert len(fit.table("transitions")) == 11
    assert default_storage.exists(fit.stored_name("posterior.nc"))
    assert not any(settings.SCRATCH_FOLDER.iterdir())


def test_a_fit_cancelled_in_the_queue_never_starts(fit):
    fit.cancel()
    run_fit(str(fit.id))
    assert (current(fit).status, current(fit).attempts) == (Status.CANCELLED, 0)


def test_cancelling_ends_the_running_process(fit):
    worker, child = run_until_child_started(fit)
    fit.cancel()
    worker.join(3)
    assert not worker.is_alive()
    assert not is_alive(child)
    assert (current(fit).status, current(fit).summary) == (Status.CANCELLED, None)


def test_a_killed_fit_is_an_error_with_no_results(fit):
    worker, child = run_until_child_started(fit)
    child.kill()
    worker.join()
    assert (current(fit).status, current(fit).verdict) == (Status.ERRORED, None)


def test_a_fit_past_its_time_limit_is_stopped(fit, monkeypatch):
    monkeypatch.setattr("behaviour.fits.tasks._ALLOWANCE_S", -fit.spec["sampling_limit_s"])
    run_fit(str(fit.id))
    assert current(fit).status == Status.FAILED
    assert "limit" in current(fit).message


def test_unsuitable_data_fail_with_the_cause(lab):
    text = "time,lon,lat,alt\n" + "".join(f"2024-05-01 10:0{n},8.0{n},47,50{n}\n" for n in range(3))
    fit = submit_fit(lab.owner, stored(lab, text).reading, {})
    run_fit(str(fit.id))
    assert current(fit).status == Status.FAILED
    assert "Too few fixes" in current(fit).message


def test_a_silent_workers_job_goes_to_another_and_its_late_result_is_refused(fit, published):
    first = Attempt(Fit, fit.id)
    assert first.claim()
    sweep(60)
    assert Attempt(Fit, fit.id).claim() is None

    long_ago = timezone.now() - timedelta(minutes=2)
    Fit.objects.update(heartbeat=long_ago, published=long_ago)
    sweep(60)
    assert published.count(str(fit.id)) == 2
    assert Attempt(Fit, fit.id).claim()
    assert not first.finish(Status.DONE)


def test_a_job_that_keeps_losing_its_worker_ends(fit):
    for _ in range(MAX_ATTEMPTS):
        assert Attempt(Fit, fit.id).claim()
        sweep(-1)
    assert current(fit).status == Status.ERRORED


def test_a_fit_is_accepted_while_the_broker_is_down(lab, dataset, monkeypatch):
    def refuse(*arguments, **options):
        raise OperationalError("connection refused")

    monkeypatch.setattr(app, "send_task", refuse)
    assert current(submit_fit(lab.owner, dataset.reading, {})).status == Status.QUEUED
