"""Another band of heights, other sites or other states of flight, for a finished fit."""

from typing import Any

from django import forms

from behaviour.datasets.actions import require_read
from behaviour.fits.assessing import Changes
from behaviour.fits.models import Fit
from frontend.figures.words import in_words
from frontend.forms.uploads import ManyFiles, ManyFilesField


class AssessmentForm(forms.Form):
    height_band = forms.CharField(
        label="Height band", help_text="Metres above ground, such as 30-180.", required=False
    )
    area = ManyFilesField(
        label="Other sites",
        help_text="Polygons, as GeoJSON, KML, a GeoPackage or a zipped shapefile.",
        required=False,
        widget=ManyFiles(),
    )
    no_area = forms.BooleanField(label="Count at no site", required=False)
    flight = forms.MultipleChoiceField(
        label="Which states are flight?", required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, files: Any, fit: Fit) -> None:
        summary: dict[str, Any] = dict(fit.results_summary())
        flown = fit.table("flight")["state"].unique()[:-1] if "flight" in fit.tables else []
        initial = {"height_band": summary.get("height_band"), "flight": list(flown)}
        super().__init__(data, files, initial=initial, prefix="assess")
        self.fields["flight"].choices = [(it, in_words(it)) for it in summary["states"]]  # type: ignore[attr-defined]
        if not require_read(fit.reading)["has_ground"]:
            del self.fields["height_band"]
        if not summary.get("area"):
            del self.fields["no_area"]
            self.fields["area"].label = "Sites"

    def changes(self) -> Changes:
        given = self.cleaned_data
        return Changes(
            given.get("height_band"),
            given["area"] or ([] if given.get("no_area") else None),
            given["flight"] if "flight" in self.changed_data else None,
        )
