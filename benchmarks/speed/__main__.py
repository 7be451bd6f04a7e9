"""Times each case from its file to converged results. Run nothing beside it."""

import argparse
import contextlib
import tempfile
from pathlib import Path

from analysis.registry import analysis_named
from benchmarks.measuring import ROOT, describe_machine
from benchmarks.speed.by_api import time_api, time_downloads
from benchmarks.speed.by_command import has_hmmtmb, results_of, time_command, time_hmmtmb
from benchmarks.speed.by_notebook import time_notebook
from benchmarks.speed.by_page import signed_in, time_page
from benchmarks.speed.cases import CASES, LARGE, SMALL
from benchmarks.speed.timing import Task
from benchmarks.speed.truths import judge
from tests.product import Laptop

WAYS = ("command", "notebook", "api", "downloads", "page")
_GROUPS = {"small": SMALL, "large": LARGE}


def parse():
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"{', '.join([*_GROUPS, *CASES])}; or all")
    parser.add_argument("--by", action="append", choices=WAYS, help="repeat it; by default, all")
    parser.add_argument("--seed", type=int, default=1, help="of the simulated files and the fits")
    parser.add_argument("--beside", type=Path, metavar="DIR", help="a checkout of another commit")
    parser.add_argument("--patience", type=float, default=10, help="it gets so many times as long")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for the files and results")
    parser.add_argument("--cached", action="store_true", help="all has been compiled already")
    parser.add_argument("--no-peer", action="store_true", help="leave hmmTMB out")
    return parser.parse_args()


def tasks_for(names, seed, folder):
    chosen = [name for given in names or CASES for name in _GROUPS.get(given, [given])]
    for name in dict.fromkeys(it for own in chosen for it in (CASES[own].earlier, own) if it):
        yield Task(name, CASES[name], CASES[name].file(folder, seed), seed, folder)


def compile_for(task, checkout):
    """By a first run that barely samples. Compiled code does not depend on the data's size."""
    case = task.case._replace(spec={**task.case.spec, "sampling_limit_s": 0.1})
    if "sampling_limit_s" not in analysis_named(task.spec["model"]).spec.settings():
        case = task.case
    time_command(task._replace(case=case), checkout)


def time_task(task, options, has_peer, server, page, fits):
    def show(way, timing, *ratios):
        print(f"{task.name:22} {way:22} {timing}", *ratios, sep="; ", flush=True)

    ways = options.by or WAYS
    for checkout in [] if options.cached else filter(None, [ROOT, options.beside]):
        compile_for(task, checkout)
    peer = time_hmmtmb(task) if has_peer and task.case.has_peer else None
    if peer:
        show("hmmTMB", peer)

    def show_ours(way, timing):
        ratios = [f"{peer.seconds / timing.seconds:.1f} times hmmTMB's speed"] if peer else []
        show(way, timing, *ratios)

    if "command" in ways:
        show_ours("command", ours := time_command(task))
        if task.case.truth:
            print(" " * 22, judge(task.case.truth, task.spec["formula"], results_of(task)))
        if options.beside:
            other = time_command(task, options.beside, options.patience * ours.seconds)
            show("the other commit", other, f"{other.seconds / ours.seconds:.1f} times as long")
    if "notebook" in ways:
        show_ours("notebook", time_notebook(task))
    if server:
        show_ours("api", time_api(task, server, fits))
    if "downloads" in ways:
        for name, timing in time_downloads(server, fits[task.name]):
            show(name, timing)
    # A fit is applied from its own page, by a form that asks for nothing.
    if page and task.spec["model"] != "apply":
        show_ours("page", time_page(task, server, page, fits))


def main():
    options, fits = parse(), {}
    ways, has_peer = set(options.by or WAYS), not options.no_peer and has_hmmtmb()
    print(describe_machine())
    if not has_peer and not options.no_peer:
        print("hmmTMB is not installed, so no ratio to it is given.")
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder := (options.keep or scratch).resolve()).mkdir(parents=True, exist_ok=True)
        needs_server = ways & {"api", "downloads", "page"}
        server = stack.enter_context(Laptop(scratch)) if needs_server else None
        page = stack.enter_context(signed_in(server)) if "page" in ways else None
        for task in tasks_for(options.cases, options.seed, folder):
            time_task(task, options, has_peer, server, page, fits)


if __name__ == "__main__":
    main()
