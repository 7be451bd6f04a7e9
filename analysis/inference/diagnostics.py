"""Whether a posterior can be trusted, and if not, why and what to try."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.core.summaries import SamplerSummary
from analysis.inference.mixing import rhat_and_ess

MAX_RHAT = 1.01
MIN_ESS = 400
MAX_DIVERGENT_SHARE = 0.002
# About what the slowest parameter has by the time that every R-hat is low enough.
_USUAL_ESS, _BATCH = 750, 10


@dataclass(frozen=True)
class Diagnosis:
    """`table` has `rhat` and `ess` (the smaller of bulk and tail) for each parameter."""

    table: pd.DataFrame
    divergences: int
    draws: int

    @property
    def diverged(self) -> bool:
        return self.divergences > MAX_DIVERGENT_SHARE * self.draws

    def lagging(self) -> list[str]:
        """The parameters that have not converged."""
        failing = (self.table["rhat"] > MAX_RHAT) | (self.table["ess"] < MIN_ESS)
        return list(self.table.index[failing])

    def reasons(self) -> list[str]:
        rhat, ess = self.table["rhat"], self.table["ess"]
        reasons = []
        if rhat.max() > MAX_RHAT:
            reasons.append(
                f"The chains disagree about {rhat.idxmax()} (R-hat {rhat.max():.3f}, over "
                f"{MAX_RHAT}). Raise the sampling limit, add data, or simplify the model."
            )
        if ess.min() < MIN_ESS:
            reasons.append(
                f"The draws of {ess.idxmin()} are worth only {ess.min():.0f} independent ones "
                f"(under {MIN_ESS}). Raise the sampling limit, or simplify the model."
            )
        if self.diverged:
            reasons.append(
                f"{self.divergences} of {self.draws} draws diverged, so intervals may be biased. "
                "Simplify the model, or merge rare states."
            )
        return reasons

    def summary(self) -> SamplerSummary:
        reasons = self.reasons()
        return {
            "verdict": "doubtful" if reasons else "converged",
            "reasons": reasons,
            "max_rhat": round(float(self.table["rhat"].max()), 4),
            "min_ess": round(float(self.table["ess"].min())),
            "divergences": self.divergences,
            "draws": self.draws,
            "rhat_limit": MAX_RHAT,
            "ess_limit": MIN_ESS,
        }


def draws_to_converge(draws: Floats) -> int:
    """A quick guess at how many each chain needs, from some such as `diagnose` takes."""
    offsets = draws - draws.mean(axis=(0, 1))
    squares = (offsets**2).mean(axis=(0, 1)) + 1e-300
    # Batches of a few draws show what a single lag would miss.
    ends = len(offsets[0]) // _BATCH * _BATCH
    batches = offsets[:, :ends].reshape(len(draws), -1, _BATCH, draws.shape[2]).mean(axis=2)
    draws_to_one = _BATCH * (batches**2).mean(axis=(0, 1)) / squares
    return round(_USUAL_ESS * float(draws_to_one.max()) / len(draws))


def diagnose(draws: Floats, names: list[str], divergences: int) -> Diagnosis:
    """Judge draws of free parameters, of shape (chains, draws, parameters)."""
    rhat, ess = rhat_and_ess(draws)
    # A chain that never moved has no statistics, which must not pass for good ones.
    table = pd.DataFrame(
        {
            "rhat": np.nan_to_num(rhat, nan=99, posinf=99),
            "ess": np.nan_to_num(ess) * np.isfinite(rhat),
        },
        index=names,
    )
    return Diagnosis(table, divergences, draws.shape[0] * draws.shape[1])
