"""Run as a script: compiles `product A B ...` or `kernel A`, and prints the answer.

Its options stage what can befall a worker while it writes to the cache.
"""

import argparse
import json
import os
import time
from pathlib import Path


def product(numbers, as_sum):
    from analysis.inference import backend

    if as_sum:
        from pytensor.link.numba.dispatch import scalar

        generate = scalar.binary_to_nary_func
        scalar.binary_to_nary_func = lambda inputs, name, _: generate(inputs, name, "+")
    # Scalars, as inside a fused loop. Their products share one key, whatever the number of factors.
    arithmetic = backend.pytensor.scalar
    factors = [arithmetic.float64() for _ in numbers]
    with backend.new_model():
        function = backend.pytensor.function(factors, arithmetic.mul(*factors), mode="NUMBA")
    return float(function(*numbers))


def kernel(numbers):
    from study.caller import answer
    from study.shapes import Pair

    return answer(Pair(first=numbers[0], second=0))


def stage_writes(function, stops, die):
    """Before each of the first files for this function is put in place, wait for a signal."""
    replace, written = os.replace, []

    def staged(source, target):
        if function not in Path(target).name:
            return replace(source, target)
        if stops:
            stop = Path(stops.pop(0))
            stop.with_suffix(".reached").touch()
            while not stop.exists():
                time.sleep(0.02)
        replace(source, target)
        written.append(Path(target).name)
        if die:
            os._exit(9)
        return None

    os.replace = staged
    return written


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("job", choices=["product", "kernel"])
    parser.add_argument("numbers", nargs="+", type=json.loads)
    parser.add_argument("--stops", nargs="*")
    parser.add_argument("--die", action="store_true")
    parser.add_argument("--as-sum", action="store_true", help="as another PyTensor might")
    parser.add_argument("--numba", help="the version to pass for")
    given = parser.parse_args()
    if given.numba:
        import numba

        numba.__version__ = given.numba
    if given.job == "product":
        written = stage_writes("mul", given.stops, given.die)
        answer = product(given.numbers, given.as_sum)
    else:
        written = stage_writes("answer", given.stops, given.die)
        answer = kernel(given.numbers)
    print(json.dumps({"answer": answer, "compiled": bool(written)}))


if __name__ == "__main__":
    main()
