"""The classifier."""

from analysis.core.citations import BOOSTING, EXTRA_TREES, SCIKIT_LEARN
from analysis.core.record import Analysis, Outputs
from analysis.models.classifier.findings import describe
from analysis.models.classifier.spec import ClassifierSpec
from analysis.models.classifier.summary import ClassifierSummary
from analysis.models.classifier.tables import TABLES
from tracks.parts import Acceleration, Fixes

CLASSIFIER = Analysis(
    spec=ClassifierSpec,
    title="Classifier",
    purpose="learns your labels, tests itself on those it has not seen, and labels the rest",
    accepts=(Fixes, Acceleration),
    runner="analysis.models.classifier.running:run",
    outputs=Outputs(TABLES, describe, ClassifierSummary),
    place=lambda outline: 25 if "label" in outline["columns"] else None,
    citations=(SCIKIT_LEARN, EXTRA_TREES, BOOSTING),
)
