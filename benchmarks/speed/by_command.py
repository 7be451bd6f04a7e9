"""`ethostate fit`, from its start until it has written the tables, the maps and the report."""

import json
import subprocess
import sys

from benchmarks.measuring import ROOT, SHARED, measure
from benchmarks.speed.timing import Timing


def results_of(task, checkout=ROOT):
    return task.folder / ("results" if checkout == ROOT else "other-results") / task.name


def time_command(task, checkout=ROOT, limit_s=None):
    """Another `checkout` gets a cache of its own."""
    spec, out = task.spec, results_of(task, checkout)
    model, earlier = spec.pop("model"), task.case.earlier and out.with_name(task.case.earlier)
    words = ["apply", earlier] if model == "apply" else ["fit", model]
    words += [task.file, "--out", out, *_flags(spec | task.case.options)]
    words += ["--states-from", earlier] if earlier and model != "apply" else []
    environment = {"PYTHONPATH": str(checkout)}
    if checkout != ROOT:
        environment["ETHOSTATE_CACHE"] = str(task.folder / "other-cache")
    try:
        command = [sys.executable, checkout / "manage.py", *words]
        seconds, peak_gb = measure(command, limit_s, **environment)
    except TimeoutError:
        return Timing(limit_s, remark="stopped unfinished")
    return Timing(seconds, json.loads((out / "summary.json").read_text()), peak_gb)


def _flags(settings):
    for name, value in settings.items():
        flag = "--" + name.removesuffix("_s").replace("_", "-")
        if name == "columns":
            flag, value = "--column", [f"{role}={column}" for role, column in value.items()]
        for each in value if isinstance(value, list) else [value]:
            yield from [flag] if each is True else [flag, str(each)]


def has_hmmtmb():
    try:
        line = ["Rscript", "-e", "library(hmmTMB)"]
        return subprocess.run(line, capture_output=True, check=False).returncode == 0
    except FileNotFoundError:
        return False


def time_hmmtmb(task):
    """One maximum of the likelihood from a good start, and the states' probabilities."""
    seconds, peak_gb = measure(["Rscript", SHARED / "peers/walks_hmmtmb.R", task.file])
    return Timing(seconds, peak_gb=peak_gb)
