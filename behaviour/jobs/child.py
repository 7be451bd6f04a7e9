"""The side of a job that runs in a process of its own, with no database connection."""

import json
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from behaviour.plugins import load_plugins
from behaviour.processes import collect_garbage_rarely, exit_with_parent
from tracks import InputError

Tell = Callable[[Mapping[str, object]], None]
SomeRequest = TypeVar("SomeRequest")

REQUEST, INPUTS, OUTPUTS = Path("request.json"), Path("inputs"), Path("outputs")
REFUSED, STANDING_BY = 3, "--standing-by"


def serve(work: Callable[[SomeRequest, Tell], None], get_ready: Callable[[], None]) -> None:
    """Wait to be told a folder, and do the work that it asks for.

    What the work tells is copied to the job's row.
    """
    collect_garbage_rarely()
    # Whatever a library prints goes to the log, and cannot garble what we tell the parent.
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def tell(fields: Mapping[str, object]) -> None:
        print(json.dumps(fields), file=channel, flush=True)

    load_plugins()
    if STANDING_BY in sys.argv:
        get_ready()
    if not (told := sys.stdin.readline()):
        return
    exit_with_parent()
    os.chdir(json.loads(told))
    try:
        work(json.loads(REQUEST.read_text()), tell)
    except InputError as error:
        tell({"message": str(error)})
        sys.exit(REFUSED)
