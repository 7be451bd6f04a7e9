"""How much longer the first fit takes than a warm one, on a server that has run for two minutes.

Each kind of fit gets a new server with an empty cache. Run nothing beside it:

    python -m benchmarks.speed.first_fit [CASE...]
"""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import describe_machine
from benchmarks.speed.by_api import PAUSE_S, time_api
from benchmarks.speed.cases import CASES
from benchmarks.speed.timing import Task
from tests.product import Laptop

RUN_FOR_S = 120

if __name__ == "__main__":
    print(describe_machine())
    for name in sys.argv[1:] or ["gannet", "small-eagles", "small-hens"]:
        with tempfile.TemporaryDirectory() as place:
            folder, began = Path(place), time.monotonic()
            task = Task(name, CASES[name], CASES[name].file(folder, 1), 1, folder)
            new = {"ETHOSTATE_CACHE": str(folder / "cache"), "ETHOSTATE_COMPILE_AHEAD": ""}
            with Laptop(folder, environment=new) as server:
                time.sleep(began + RUN_FOR_S - PAUSE_S - time.monotonic())
                first = time_api(task, server, {})
                for process in server.processes("behaviour.fits.rehearsing"):
                    process.kill()
                warm = time_api(task, server, {})
        print(f"{name:14} first {first.seconds:5.1f} s, warm {warm.seconds:5.1f} s", flush=True)
