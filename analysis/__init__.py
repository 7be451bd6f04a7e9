"""What is inferred: a dataset and a spec in; a result out."""

import logging
import warnings

from analysis.core.results import Result
from analysis.core.spec import Spec
from analysis.fitting import fit
from analysis.inference.caches import point_pytensor_at_cache
from analysis.models.budget.spec import BudgetSpec
from analysis.models.classifier.spec import ClassifierSpec
from analysis.models.compare.spec import CompareSpec
from analysis.models.hidden_states.naming.results import name_states
from analysis.models.hidden_states.spec import ApplySpec, FlightSpec, MovementSpec
from analysis.models.path.spec import PathSpec
from analysis.models.survival.spec import SurvivalSpec
from analysis.reassessing import assess
from analysis.registry import parse_spec

point_pytensor_at_cache()
# Both are printed on import, and neither concerns a fit: no C code is compiled.
warnings.filterwarnings("ignore", r"\s*ArviZ is undergoing")
logging.getLogger("pytensor.configdefaults").setLevel(logging.ERROR)
# PyTensor's code gives Numba some small matrices that may not be contiguous.
warnings.filterwarnings("ignore", r".*np\.dot\(\) is faster on contiguous")

__all__ = [
    "ApplySpec",
    "BudgetSpec",
    "ClassifierSpec",
    "CompareSpec",
    "FlightSpec",
    "MovementSpec",
    "PathSpec",
    "Result",
    "Spec",
    "SurvivalSpec",
    "assess",
    "fit",
    "name_states",
    "parse_spec",
]
