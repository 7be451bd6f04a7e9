"""Runs the trials, and prints a table of them and the targets that they miss."""

import argparse
import contextlib
import tempfile
from pathlib import Path

from benchmarks.trials.catalogue import TRIALS
from benchmarks.trials.report import report
from benchmarks.trials.running import draws, kept, run
from benchmarks.trials.track_catalogue import TRACK_TRIALS
from benchmarks.trials.track_report import track_report


def main() -> None:
    names = [*TRIALS, *TRACK_TRIALS]
    parser = argparse.ArgumentParser("python -m benchmarks.trials", description=__doc__)
    parser.add_argument("--studies", type=int, default=100, help="of each trial in each form")
    parser.add_argument("--only", action="append", choices=names, help="repeat it for several")
    parser.add_argument("--jobs", type=int, default=2, help="0 reports what is kept, and fits none")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for scores, so as to resume")
    options = parser.parse_args()
    wanted = draws(options.only or names, options.studies)
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        if options.jobs:
            with contextlib.suppress(KeyboardInterrupt):
                run(wanted, folder, options.jobs)
        outcomes = kept(wanted, folder)
    parts = [
        write(own)
        for write, trials in ((report, TRIALS), (track_report, TRACK_TRIALS))
        if (own := {draw: it for draw, it in outcomes.items() if draw.trial in trials})
    ]
    print("\n\n".join(parts) or "No study has been scored.")


if __name__ == "__main__":
    main()
