"""The priors that all hidden-state models share, and how people change any of them."""

import re
from collections.abc import Collection, Sequence
from typing import Self

import numpy as np
import pandas as pd
from pydantic import Field, PositiveFloat, ValidationError

from tracks import InputError
from tracks.errors import describe_invalid, quoted
from tracks.settings import Frozen, split_pair


class ChainPriors(Frozen):
    switch_effect_sd: PositiveFloat = Field(
        1, title="SD of the effect on log odds of one SD of a covariate"
    )
    switch_sd_scale: PositiveFloat = Field(
        1, title="Scale of the half normal on SDs of random effects"
    )
    log_dwell_size_sd: PositiveFloat = Field(
        1, title="SD of the log size of stays, about the geometric"
    )

    def table(self) -> pd.DataFrame:
        """`value` is written as a change to it would be."""
        rows = [
            (
                name,
                ",".join(f"{part:.5g}" for part in np.atleast_1d(getattr(self, name))),
                field.title,
            )
            for name, field in type(self).model_fields.items()
        ]
        shared = len(ChainPriors.model_fields)
        return pd.DataFrame(rows[shared:] + rows[:shared], columns=["prior", "value", "meaning"])

    def _implied_by(self, changed: Collection[str]) -> dict[str, bool]:
        """What else changes along with these, unless it is given too."""
        return {}

    def with_changes(self, changes: Sequence[str]) -> Self:
        values: dict[str, str | list[str]] = {}
        for name, text in (split_pair(change, "NAME=VALUE") for change in changes):
            if name not in (known := type(self).model_fields):
                raise InputError(f"There is no prior '{name}'. Use {quoted(known, 40)}.")
            values[name] = re.split(" *, *", text) if "," in text else text
        try:
            return type(self)(**self.model_dump() | self._implied_by(values) | values)
        except ValidationError as error:
            raise InputError(describe_invalid(error)) from error
