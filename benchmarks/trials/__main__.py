"""Runs the trials, and prints a table of them and the targets that they miss."""

import argparse
import contextlib
import tempfile
from pathlib import Path

from benchmarks.trials.catalogue import TRIALS
from benchmarks.trials.report import report
from benchmarks.trials.running import draws, kept, run


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.trials", description=__doc__)
    parser.add_argument("--studies", type=int, default=100, help="of each trial in each form")
    parser.add_argument("--only", action="append", choices=TRIALS, help="repeat it for several")
    parser.add_argument("--jobs", type=int, default=2, help="0 reports what is kept, and fits none")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for scores, so as to resume")
    options = parser.parse_args()
    wanted = draws(options.only or TRIALS, options.studies)
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        if options.jobs:
            with contextlib.suppress(KeyboardInterrupt):
                run(wanted, folder, options.jobs)
        print(report(kept(wanted, folder)))


if __name__ == "__main__":
    main()
