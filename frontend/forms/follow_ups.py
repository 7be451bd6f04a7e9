"""What can be done next with a finished fit of GPS tracks."""

from django import forms
from django.http import QueryDict

from analysis import MovementSpec
from analysis.registry import ANALYSES
from behaviour.datasets.actions import reading_to_fit, require_read
from behaviour.datasets.models import Dataset, Reading
from behaviour.fits.models import Fit
from frontend.forms.model_settings import ColumnsField, column_choices
from tracks import InputError
from tracks.parts import Fixes

_NAMING = "name"


def _wishes() -> list[tuple[str, str]]:
    """Each analysis that can rest on an earlier fit, or else new names for its states."""
    names = [name for name, analysis in ANALYSES.items() if analysis.earlier != "never"]
    return [(name, name) for name in (*names, _NAMING)]


class FollowUpForm(forms.Form):
    wish = forms.ChoiceField(choices=_wishes)
    groups = ColumnsField(label="Compare by (optional)", required=False)
    dataset = forms.ModelChoiceField(
        Dataset.objects.none(), label="Other tracks in this project", required=False
    )
    names = forms.CharField(
        label="Names of the states",
        help_text="From the slowest to the fastest, with commas between.",
        required=False,
    )

    def __init__(self, data: QueryDict | None, fit: Fit) -> None:
        super().__init__(data, initial={"names": ", ".join((fit.summary or {}).get("states", []))})
        self._fit, reading = fit, fit.reading
        self.fields["groups"].choices = column_choices(require_read(reading), "treatment")  # type: ignore[attr-defined]
        others = reading.dataset.project.datasets.filter(readings__summary__kind=Fixes.kind)
        self.fields["dataset"].queryset = others.distinct()  # type: ignore[attr-defined]

    def clean(self) -> dict[str, object]:
        if self._needs_other_tracks() and not self.cleaned_data.get("dataset"):
            raise forms.ValidationError("Choose the tracks to apply this fit to.")
        return self.cleaned_data

    def _needs_other_tracks(self) -> bool:
        analysis = ANALYSES.get(self.cleaned_data.get("wish", ""))
        return analysis is not None and analysis.earlier == "required"

    def submission(self) -> tuple[Reading, dict[str, object], Fit | None]:
        fit, given = self._fit, self.cleaned_data
        if self._needs_other_tracks():
            return reading_to_fit(given["dataset"]), {}, fit
        if given["wish"] == _NAMING and "state_name" in fit.spec:
            old = (fit.summary or {}).get("states", [])
            new = [it.strip() for it in given["names"].split(",")]
            if len(old) != len(new):
                raise InputError(f"Give {len(old)} names, with commas between.")
            renamed = dict(zip(old, new, strict=True))
            matches = MovementSpec(**fit.spec).matches() or {
                name: [name] for name in old if fit.spec["anchor"]
            }
            labels = [
                f"{label}={'+'.join(renamed[it] for it in own)}" for label, own in matches.items()
            ]
            return (
                fit.reading,
                fit.spec | {"states": None, "state_name": new, "match_label": labels},
                None,
            )
        return fit.reading, {"model": given["wish"], "treatment": given["groups"]}, fit
