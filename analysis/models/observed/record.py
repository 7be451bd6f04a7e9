"""What a dataset's overview gives. It comes with each reading, and so is no fit."""

from analysis.core.record import Outputs
from analysis.models.observed.findings import describe
from analysis.models.observed.summary import ObservedSummary
from analysis.models.observed.tables import TABLES

NAME = "observed"
OUTPUTS = Outputs(TABLES, describe, ObservedSummary)
