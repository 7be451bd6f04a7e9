"""The one record that describes an analysis to the forms, the commands, the API and the jobs."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NotRequired

import pandas as pd
from pydantic import JsonValue
from typing_extensions import TypedDict

from analysis.core.progress import Report
from analysis.core.results import Contents, Result
from analysis.core.saved_models import Reusable
from analysis.core.spec import Spec
from analysis.core.summaries import Summary
from analysis.core.tables import Table
from tracks import Dataset
from tracks.outline import Outline
from tracks.parts import Part


class Preview(TypedDict):
    """What a fit would be. The last four are known only for an ethogram's stays."""

    design: list[str]
    formula: str | None
    warnings: list[str]
    seconds: NotRequired[float]
    stays: NotRequired[int]
    transitions: NotRequired[list[dict[str, JsonValue]]]
    priors: NotRequired[list[dict[str, JsonValue]]]


@dataclass(frozen=True)
class Outputs:
    """What an analysis gives, and how it is put into words.

    Attributes
    ----------
    describe
        The sentences that describe a result. They follow its effects, if any were sought.
    effects, compared
        A sentence for each effect among the clear rows of `contrasts`, and what those compare.
    advise
        The sentences that come straight after the effects.
    opening
        Those that come even before them.
    """

    tables: tuple[Table, ...]
    describe: Callable[[Contents], Iterable[str]]
    summary: type[Summary] = Summary
    effects: Callable[[pd.DataFrame], Iterable[str]] = lambda clear: ()
    compared: str = ""
    advise: Callable[[Contents], Iterable[str]] = lambda contents: ()
    opening: Callable[[Contents], Iterable[str]] = lambda contents: ()

    def table(self, name: str) -> Table | None:
        return next((table for table in self.tables if table.name == name), None)


def models_by_table(outputs: Mapping[str, Outputs]) -> dict[Table, list[str]]:
    """Each distinct declaration, with the names of the models that give it."""
    models: dict[Table, list[str]] = {}
    for name, own in outputs.items():
        for table in own.tables:
            models.setdefault(table, []).append(name)
    return models


@dataclass(frozen=True)
class Analysis:
    """Its runner and its planner are named as `module:function`, and imported only when needed.

    Attributes
    ----------
    purpose
        It completes "Fit ...".
    accepts
        The data must have one of these parts.
    place
        Among the tabs for a dataset. The lowest is the default, and None is not offered.
    questions
        The settings that the form shows first.
    earlier
        Whether an earlier fit's saved model gives the states.
    """

    spec: type[Spec]
    title: str
    purpose: str
    accepts: tuple[type[Part], ...]
    runner: str
    outputs: Outputs
    planner: str | None = None
    place: Callable[[Outline], int | None] = lambda outline: 100
    questions: tuple[str, ...] = ()
    citations: tuple[str, ...] = ()
    earlier: Literal["never", "optional", "required"] = "never"

    @property
    def name(self) -> str:
        return str(self.spec.model_fields["model"].default)

    def run(self, dataset: Dataset, spec: Spec, earlier: Reusable | None, report: Report) -> Result:
        result: Result = pkgutil.resolve_name(self.runner)(dataset, spec, earlier, report)
        return result

    def plan(self, dataset: Dataset, spec: Spec) -> Preview:
        if self.planner is None:
            return {"design": [], "formula": None, "warnings": []}
        planned: Preview = pkgutil.resolve_name(self.planner)(dataset, spec)
        return planned
