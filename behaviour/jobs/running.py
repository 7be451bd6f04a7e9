"""Running a job: claim it, do it in a child process, and store what comes out."""

import json
import logging
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from django.core.files.storage import default_storage
from django.db import InterfaceError, OperationalError, connection, models, transaction

from behaviour.jobs.attempts import Attempt
from behaviour.jobs.child import INPUTS, OUTPUTS, REFUSED, REQUEST
from behaviour.jobs.lanes import lanes
from behaviour.jobs.models import Job, Status
from behaviour.jobs.scratch import scratch_folder
from behaviour.jobs.standby import standby
from behaviour.processes import end_tree
from behaviour.storage import store_files

SomeJob = TypeVar("SomeJob", bound=Job)
logger = logging.getLogger(__name__)

_OUR_FAULT = (
    "Ethostate stopped through no fault of your data; it may have run out of memory or disk "
    "space. Try again. The details are in the worker's log."
)
_LOST_INPUT = "A stored file is missing. Ask the administrator to run ethostate verify."


class _LostInputError(Exception):
    pass


@dataclass(frozen=True)
class Request:
    """`inputs` maps the names under which the child finds files to their names in storage.

    It reads those that are `read_in_place` from the storage itself.
    """

    settings: Mapping[str, object]
    inputs: dict[str, str]
    limit_s: float
    read_in_place: Sequence[str] = ()


@dataclass(frozen=True)
class Outcome:
    """What to keep: values for the job's fields, files, and new rows of one other model."""

    fields: dict[str, object]
    files: Sequence[Path]
    rows: Sequence[models.Model] = ()


@dataclass(frozen=True)
class Work(Generic[SomeJob]):
    model: type[SomeJob]
    describe: Callable[[SomeJob], Request]
    collect: Callable[[SomeJob, Path], Outcome]

    def run(self) -> None:
        """If the database is out of reach, the job is left for the sweeper to queue again."""
        attempt, job = Attempt(self.model), None
        try:
            with lanes.claim(attempt) as job:
                if isinstance(job, self.model):
                    logger.info("%s started", job)
                    with scratch_folder(job) as folder:
                        logger.info("%s %s", job, self._attempt(job, attempt, folder))
        except (OperationalError, InterfaceError) as error:
            logger.warning("%s lost the database (%s)", job or "The worker", error)
        except _LostInputError:
            attempt.finish(Status.FAILED, message=_LOST_INPUT)
        except Exception:
            logger.exception("%s errored", job)
            attempt.finish(Status.ERRORED, message=_OUR_FAULT)
        finally:
            connection.close()

    def _attempt(self, job: SomeJob, attempt: Attempt, folder: Path) -> str:
        request = self.describe(job)
        connection.close()  # It would not outlive a restart of the database.
        deadline = time.monotonic() + request.limit_s
        children: list[subprocess.Popen[bytes]] = []

        def end_if_over() -> None:
            if children and (attempt.lost or time.monotonic() > deadline):
                end_tree(children[0])

        with attempt.beating(job, end_if_over):
            _lay_out(request, folder)
            with standby.working(self.model.child, folder) as child:
                children.append(child)
                for line in child.stdout or ():
                    attempt.told = attempt.told | json.loads(line)
                child.wait()
            if child.returncode == 0:
                kept = _keep(job, attempt, self.collect(job, folder / OUTPUTS))
                return "done" if kept else "withdrawn"
            if attempt.lost:
                return "withdrawn"
            if child.returncode == REFUSED:
                attempt.finish(Status.FAILED)
            elif time.monotonic() > deadline:
                limit = f"It was stopped at its limit of {request.limit_s / 60:.3g} minutes."
                attempt.finish(Status.FAILED, message=f"{limit} Use less data or a simpler model.")
            else:
                raise ChildProcessError(f"The child exited with {child.returncode}")
            return "failed"


def _lay_out(request: Request, folder: Path) -> None:
    if not all(map(default_storage.exists, [*request.inputs.values(), *request.read_in_place])):
        raise _LostInputError
    (folder / REQUEST).write_text(json.dumps(request.settings))
    (folder / INPUTS).mkdir()
    for name, stored_name in request.inputs.items():
        with (
            default_storage.open(stored_name) as source,
            (folder / INPUTS / name).open("wb") as copy,
        ):
            copy.writelines(source.chunks())


def _keep(job: Job, attempt: Attempt, outcome: Outcome) -> bool:
    """Files go in place first, so that a finished row never points at a missing one."""
    stored = store_files(outcome.files, job.stored_name)
    with transaction.atomic():
        ours = attempt.finish(Status.DONE, fraction=1, **stored, **outcome.fields)
        if ours and outcome.rows:
            type(outcome.rows[0])._default_manager.bulk_create(outcome.rows, batch_size=2000)
    return ours
