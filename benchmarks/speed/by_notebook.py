"""A fresh kernel that has run its imports: reading, fitting, the findings and a first figure."""

import json
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor

from benchmarks.speed.forecasts import judge_progress
from benchmarks.speed.timing import Timing


def time_notebook(task):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as kernel:
        own = task._replace(case=task.case._replace(file=None, truth=None))
        return kernel.submit(_cells, own).result()


def _cells(task):
    import analysis
    import tracks
    from frontend import notebook

    earlier, told = None, []
    if task.case.earlier:
        earlier = json.loads((task.folder / f"{task.case.earlier}.model.json").read_text())
    began = time.perf_counter()
    dataset = tracks.read(task.file, options=tracks.ReadOptions(**task.case.options))
    told.append((time.perf_counter(), None))
    result = analysis.fit(
        dataset,
        analysis.parse_spec(task.spec),
        lambda progress: told.append((time.perf_counter(), progress)),
        earlier=earlier,
    )
    told.append((time.perf_counter(), None))
    notebook.findings(result)
    notebook.figure(result, next(iter(notebook.figures(result))))
    seconds = time.perf_counter() - began
    (task.folder / f"{task.name}.model.json").write_text(json.dumps(result.model))
    (task.folder / f"{task.name}.progress.json").write_text(json.dumps(told))
    return Timing(seconds, result.summary, remark=judge_progress(told))
