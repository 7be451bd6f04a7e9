from django import forms


class NameForm(forms.Form):
    """For a new project or token."""

    name = forms.CharField(max_length=100)
