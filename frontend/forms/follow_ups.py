"""What can be done next with a finished fit that gave states to tracks or acceleration."""

from django import forms
from django.http import QueryDict

from analysis.models.classifier.record import CLASSIFIER
from analysis.registry import ANALYSES
from behaviour.datasets.actions import reading_to_fit, require_read
from behaviour.datasets.models import Dataset, Reading
from behaviour.fits.models import Fit
from frontend.forms.columns import ColumnsField, column_choices
from tracks.parts import Acceleration, Fixes


def _wishes() -> list[tuple[str, str]]:
    """Each analysis that can rest on an earlier fit."""
    return [(name, name) for name, analysis in ANALYSES.items() if analysis.earlier != "never"]


class FollowUpForm(forms.Form):
    wish = forms.ChoiceField(choices=_wishes)
    groups = ColumnsField(
        label="Compare by",
        help_text="Bouts and trips can be compared only by one of these.",
        required=False,
    )
    dataset = forms.ModelChoiceField(
        Dataset.objects.none(), label="Other data in this project", required=False
    )

    def __init__(self, data: QueryDict | None, fit: Fit) -> None:
        super().__init__(data)
        self._fit, reading = fit, fit.reading
        self.fields["groups"].choices = column_choices(require_read(reading), "treatment")  # type: ignore[attr-defined]
        summary = fit.summary or {}
        classifies = summary.get("decoded_by", summary.get("model")) == CLASSIFIER.name
        kinds = [Fixes.kind, Acceleration.kind] if classifies else [Fixes.kind]
        others = reading.dataset.project.datasets.filter(readings__summary__kind__in=kinds)
        self.fields["dataset"].queryset = others.distinct()  # type: ignore[attr-defined]

    def clean(self) -> dict[str, object]:
        if self._needs_other_tracks() and not self.cleaned_data.get("dataset"):
            raise forms.ValidationError("Choose the data to apply this fit to.")
        return self.cleaned_data

    def _needs_other_tracks(self) -> bool:
        analysis = ANALYSES.get(self.cleaned_data.get("wish", ""))
        return analysis is not None and analysis.earlier == "required"

    def submission(self) -> tuple[Reading, dict[str, object], Fit | None]:
        fit, given = self._fit, self.cleaned_data
        if self._needs_other_tracks():
            return reading_to_fit(given["dataset"]), {}, fit
        return fit.reading, {"model": given["wish"], "treatment": given["groups"]}, fit
