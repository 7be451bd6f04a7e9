"""A running server's API, from the upload until the fit is done; and each of its downloads."""

import json
import time

from benchmarks.speed.timing import Timing

_DOWNLOADS = ["report.html", "study.zip", "tables.xlsx", "tables.docx", "posterior.nc"]
_DOWNLOADS += ["fixes.gpkg", "path.gpkg", "ranges.gpkg", "ranges.tif"]
_DOWNLOADS += ["tables/fixes.csv", "tables/parameters.csv"]
# A person takes a moment between one thing and the next, in which the server's children get ready.
PAUSE_S = 5


def finished(server, job):
    while (job := server.api("GET", job["url"]))["status"] in ("queued", "running"):
        time.sleep(0.1)
    assert job["status"] == "done", job["message"]
    return job


def time_api(task, server, fits):
    """`fits` holds the finished ones by name, and gains this one."""
    project = server.api("POST", "projects/", json={"name": task.name})["id"]
    if task.case.earlier:
        project = server.api("GET", f"datasets/{fits[task.case.earlier]['dataset']}/")["project"]
    time.sleep(PAUSE_S)
    began = time.perf_counter()
    fields = {"project": project, "options": json.dumps(task.case.options)}
    files = {"file": (task.file.name, task.file.read_bytes())}
    dataset = finished(server, server.api("POST", "datasets/", data=fields, files=files))
    read_s = time.perf_counter() - began
    request = {"dataset": dataset["id"], "spec": task.spec}
    if task.case.earlier:
        request["earlier"] = fits[task.case.earlier]["id"]
    fit = fits[task.name] = finished(server, server.api("POST", "fits/", json=request))
    return Timing(time.perf_counter() - began, fit["summary"], remark=f"{read_s:.1f} s reading")


def time_downloads(server, fit):
    """Those that the fit has."""
    for name in _DOWNLOADS:
        began = time.perf_counter()
        response = server.session.get(fit["url"] + name, timeout=1800)
        if response.status_code != 404:
            response.raise_for_status()
            size = f"{len(response.content) / 1e6:.1f} MB"
            yield name, Timing(time.perf_counter() - began, remark=size)
            time.sleep(PAUSE_S if time.perf_counter() - began > 0.2 else 0)
