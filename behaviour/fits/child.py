"""Fits a model, in a process of its own."""

from typing import Any

import analysis
from behaviour.jobs.child import INPUTS, OUTPUTS, Tell, serve
from tracks import Dataset


def fit(request: dict[str, Any], tell: Tell) -> None:
    spec = analysis.parse_spec(request["spec"])
    dataset = Dataset.load(lambda name: (INPUTS / name).open("rb"))
    result = analysis.fit(dataset, spec, lambda progress: tell(progress._asdict()))
    result.save(OUTPUTS)


if __name__ == "__main__":
    serve(fit)
