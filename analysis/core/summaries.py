"""What a result says beside its tables. Each analysis adds its own fields to `Summary`.

These are typed dictionaries, so that a summary is still plain JSON and is read by its names.
Results of format 1 lack some fields, so readers of stored summaries use `get` for those.
"""

from typing import Literal

from pydantic import JsonValue
from typing_extensions import TypedDict

from tracks.clock import ClockSummary

Suits = Literal["yes", "partly", "no"]
Verdict = Literal["converged", "doubtful"]
# A spec, or the options of a reading, in the form that is stored and sent.
Settings = dict[str, JsonValue]


class SamplerSummary(TypedDict, total=False):
    """An analysis that does not sample has none of these."""

    verdict: Verdict
    reasons: list[str]
    max_rhat: float
    min_ess: int
    divergences: int
    draws: int
    rhat_limit: float
    ess_limit: int


class CheckRow(TypedDict):
    check: str
    misfit: bool
    suits: Suits
    sentence: str


class SuitabilitySummary(TypedDict, total=False):
    checks: list[CheckRow]
    suits_data: Suits


class DesignSummary(TypedDict, total=False):
    design: list[str]
    unjudged: list[str]
    confounded: list[str]


class RowAccount(TypedDict, total=False):
    """Of the files' `rows`, those `kept` by the reading, and of those the ones `used` here."""

    rows: int
    kept: int
    used: int
    dropped: dict[str, int]
    assumptions: list[str]
    options: Settings


class Summary(SamplerSummary, SuitabilitySummary, DesignSummary, total=False):
    """A runner gives `model`, `states` and `notes` at least. `analysis.fit` adds the record."""

    model: str
    states: list[str]
    notes: list[str]

    format: int
    # Only in a folder of CSV files: which of them belong to this result.
    tables: list[str]
    seconds: float
    spec: Settings
    reused_a_fit: bool
    inputs: dict[str, str]
    account: RowAccount
    on_clock: bool
    # Only of data on the clock.
    clock: ClockSummary
    palette: list[str]
    versions: dict[str, str]
    findings: list[str]
    effects_named: int
    # How many of the first findings make the headline.
    leading_findings: int
    # The outline of the user's area, as well-known text.
    area: str | None
    withheld_columns: list[str]
