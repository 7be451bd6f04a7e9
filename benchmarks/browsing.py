"""Twenty people browse a project of 500 fits, on the lab's set-up, while the eagles are fitted.

Each reads a page for one to three seconds, and then opens another: the project's list, a dataset,
a finished fit, or the running one. Figures load after their page, and are not timed here. It needs
PostgreSQL, Redis and Docker Compose, as the system tests do. Run nothing beside it:

    python -m benchmarks.browsing
"""

import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd

from analysis.simulation import EXAMPLES, eagles
from benchmarks.measuring import describe_machine
from tests.product import new_session
from tests.system.lab import Lab

CLIENTS, FITS, SECONDS = 20, 500, 40
_COPY = """
from behaviour.fits.models import Fit
from tests.system.cast import copy_fit
for fit in list(Fit.objects.all()):
    for number in range({}):
        copy_fit(fit, fingerprint=number)
"""
_COUNT = """
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from behaviour.projects.credentials import first_user
client = Client(SERVER_NAME="localhost")
client.force_login(first_user())
for path in {}:
    with CaptureQueriesContext(connection) as queries:
        assert client.get(path).status_code == 200
    print(len(queries), end=" ")
"""


def browse(lab, cookies, pages, seed):
    rng, session, visits = random.Random(seed), new_session(), []
    end = time.monotonic() + SECONDS
    while time.sleep(rng.uniform(1, 3)) or time.monotonic() < end:
        kind, began = rng.choice(list(pages)), time.perf_counter()
        response = session.get(
            lab.address + rng.choice(pages[kind]), cookies=cookies, allow_redirects=False
        )
        visits.append((kind, response.status_code, 1000 * (time.perf_counter() - began)))
    return visits


print(describe_machine())
with tempfile.TemporaryDirectory() as name, Lab(Path(name)) as lab:
    datasets = []
    for title, study in {
        "large": eagles(1),
        **{it: EXAMPLES[it]() for it in ("eagles", "hens")},
    }.items():
        study.table.to_csv(path := Path(name) / f"{title}.csv", index=False)
        datasets.append(lab.upload(path))
    for dataset in datasets[1:]:
        lab.await_status(lab.submit(dataset), "done")
    project = f"/projects/{datasets[0]['project']}/"
    lists = [project, f"/datasets/{datasets[1]['id']}/", "/api/v1/fits/"]
    print(
        "Queries for the project, a dataset and the API's list, with 2 fits:",
        lab.shell(_COUNT.format(lists)),
    )
    lab.shell(_COPY.format(FITS // 2 - 1))
    print(f"With {FITS} fits:", lab.shell(_COUNT.format(lists)))

    (browser := new_session()).get(lab.run("link").stdout.strip())
    finished = lab.api("GET", f"fits/?limit={FITS}")["results"]
    running = [lab.submit(datasets[0], seed=seed) for seed in (1, 2)]
    pages = {
        "project": [f"{project}?fits={page + 1}" for page in range(FITS // 25)],
        "dataset": [f"/datasets/{dataset['id']}/" for dataset in datasets],
        "finished fit": [f"/fits/{fit['id']}/" for fit in finished],
        "running fit": [f"/fits/{running[1]['id']}/"],
    }
    lab.await_status(running[0], "running")
    with ThreadPoolExecutor(CLIENTS) as pool:
        visits = pool.map(lambda seed: browse(lab, browser.cookies, pages, seed), range(CLIENTS))
    assert lab.api("GET", "fits/?status=running")["count"], "The fits ended too soon."

table = pd.DataFrame([visit for own in visits for visit in own], columns=["page", "status", "ms"])
print(table.groupby("page")["ms"].describe(percentiles=[0.5, 0.95]).round().to_string())
print(
    f"{len(table)} pages, {(table['status'] != 200).sum()} errors, 95% within "
    f"{table['ms'].quantile(0.95):.0f} ms"
)
