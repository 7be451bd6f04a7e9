"""A name for each of a fit's own states."""

from django import forms
from django.http import QueryDict

from behaviour.fits.naming import NamedState
from frontend.figures.words import in_words


class StateNamesForm(forms.Form):
    """The rules for names are checked where they are given, as for the API and the command."""

    def __init__(self, data: QueryDict | None, states: list[NamedState]) -> None:
        super().__init__(data)
        self._states = states
        self.has_suggestions = any(it.suggested_name for it in states)
        self.has_names = any(it.name != it.state for it in states)
        for at, it in enumerate(states):
            self.fields[f"name_{at}"] = forms.CharField(
                label=in_words(it.state),
                initial="" if it.name == it.state else it.name,
                help_text=f"Suggested: {it.suggested_name}" if it.suggested_name else "",
                required=False,
            )

    def names(self) -> dict[str, str]:
        return {it.state: self.cleaned_data[f"name_{at}"] for at, it in enumerate(self._states)}
