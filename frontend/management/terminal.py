"""A fit's progress and its answer, in a terminal."""

import contextlib
import shutil
import textwrap
import time
from collections.abc import Iterable, Iterator
from typing import TextIO, cast

from django.core.management.base import OutputWrapper

from analysis import Result
from analysis.core.progress import Progress, Report
from analysis.core.suitability import verdicts
from frontend.notebook import findings
from frontend.templatetags.wording import duration

_REMIND_EVERY_S = 15


def _time_left(progress: Progress) -> str:
    return "" if progress.seconds_left is None else f"{duration(progress.seconds_left)} left"


@contextlib.contextmanager
def shown_progress(out: OutputWrapper) -> Iterator[Report]:
    """A bar for a person, and a line now and then for a log."""
    if not out.isatty():
        yield _in_lines(out)
        return
    from rich import console, progress  # Slow to import.

    columns = (progress.BarColumn(30), progress.TaskProgressColumn(), "{task.description}")
    terminal = console.Console(file=cast(TextIO, out._out))
    with progress.Progress(*columns, console=terminal, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda at: bar.update(
            task,
            completed=at.fraction,
            description=": ".join(filter(None, [at.stage, _time_left(at)])),
        )


def _in_lines(out: OutputWrapper) -> Report:
    stage, written = "", 0.0

    def report(progress: Progress) -> None:
        nonlocal stage, written
        if progress.stage != stage or time.monotonic() - written > _REMIND_EVERY_S:
            stage, written = progress.stage, time.monotonic()
            out.write(
                f"{progress.fraction:4.0%} "
                + ": ".join(filter(None, [stage, _time_left(progress)]))
            )
            out.flush()

    return report


def write_answer(out: OutputWrapper, result: Result, said: Iterable[str] = ()) -> None:
    """The findings and both verdicts, less what was `said` before the fit."""
    summary, known = result.summary, set(said)
    remarks = [it for it in (*summary.get("design", []), *summary["notes"]) if it not in known]
    parts = {
        "What was found": findings(result),
        "Bear in mind": remarks,
        "Whether to trust it": verdicts(summary) if "suits_data" in summary else [],
    }
    for heading, sentences in parts.items():
        if sentences:
            out.write("\n".join(["", f"{heading}:", *(_bullet(out, it) for it in sentences)]))
    out.write("")


def _bullet(out: OutputWrapper, sentence: str) -> str:
    """A log keeps each sentence on one line."""
    if not out.isatty():
        return sentence
    width = min(shutil.get_terminal_size().columns, 100)
    return textwrap.fill(sentence, width, initial_indent="- ", subsequent_indent="  ")
