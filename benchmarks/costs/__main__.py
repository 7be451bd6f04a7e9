"""Run nothing beside it:

python -m benchmarks.costs [NAME ...]

Each name is a module of this folder, with a `main` that prints its figures and fails on a miss.
"""

import importlib
import pkgutil
import sys

from benchmarks import costs
from benchmarks.measuring import describe_machine

print(describe_machine())
for name in sys.argv[1:] or [module.name for module in pkgutil.iter_modules(costs.__path__)]:
    if not name.startswith("_"):
        module = importlib.import_module(f"{costs.__name__}.{name}")
        if hasattr(module, "main"):
            print(f"\n{name}", flush=True)
            module.main()
