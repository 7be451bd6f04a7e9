"""A formula for the means of a measure, such as `step ~ sex + (1|animal)`.

Each state has its own effects. Those that share an SD have it summed out, which leaves them a
multivariate Student t, with no funnel for the sampler.
"""

from functools import cached_property

import numpy as np
import pandas as pd
import scipy.linalg
from pydantic import JsonValue

from analysis.core.arrays import Floats, Integers
from analysis.hmm.regression import StepRegression
from analysis.regression.matrices import Matrix
from analysis.regression.variables import distinct_rows
from tracks.settings import Frozen


def means_column(measure: str, name: str) -> str:
    """Where the table of steps keeps a column that the formula for a measure's means names."""
    return f"mean of {measure} by: {name}"


class Means(Frozen):
    """`fitted_to` is a `StepRegression` as plain data."""

    fitted_to: dict[str, JsonValue]

    @cached_property
    def regression(self) -> StepRegression:
        return StepRegression.from_json(self.fitted_to)

    @cached_property
    def _blocks(self) -> list[Floats]:
        """Groups' own levels add up to zero, so that a state's mean is that of these groups."""
        design = self.regression.encode(self.regression.rows)
        blocks = [np.eye(len(self.regression.names))]
        for variance in self.regression.variances:
            own = design[:, variance.span.start - 1 : variance.span.stop - 1]
            are_levels = (own.data == 1).all() and (np.diff(own.indptr) == 1).all()
            width = own.shape[1]
            blocks.append(scipy.linalg.helmert(width).T if are_levels else np.eye(width))
        return blocks

    @cached_property
    def basis(self) -> Floats:
        """From the free effects to those of the design's columns."""
        return np.asarray(scipy.linalg.block_diag(*self._blocks))

    @cached_property
    def owners(self) -> Integers:
        """For each free effect, the number of its SD; -1 if it is fixed."""
        return np.repeat(np.arange(len(self._blocks)) - 1, [it.shape[1] for it in self._blocks])

    def design(self, measure: str, steps: pd.DataFrame) -> Matrix:
        """A row for each step."""
        names = self.regression.formula.columns
        # Animals' own means are found from the steps alone, with no column made for them.
        own = {name: steps.get(means_column(measure, name), steps.get(name)) for name in names}
        columns = pd.DataFrame(own)
        profiles, rows = distinct_rows(columns)
        return self.regression.encode(rows)[profiles]

    def labels(self, stem: str) -> list[tuple[str, str]]:
        """The parameter and the term of each row that `report` gives."""
        fixed = [(f"{stem}_effect", name) for name in self.regression.names]
        return fixed + [(f"{stem}_effect_sd", it.name) for it in self.regression.variances]

    def report(self, effects: Floats) -> list[Floats]:
        """The fixed effects in their own units, and the SD of each kind of the others."""
        fixed = self.regression.rotation @ effects[self.owners < 0]
        kinds = (effects[self.owners == at] for at in range(len(self.regression.variances)))
        return [*fixed, *(np.sqrt((own**2).mean(axis=0)) for own in kinds)]
