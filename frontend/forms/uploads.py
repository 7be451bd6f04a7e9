from typing import Any

from django import forms


class _ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class _ManyFilesField(forms.Field):
    widget = _ManyFiles

    def to_python(self, value: Any) -> list[Any]:
        return list(value or [])


class UploadForm(forms.Form):
    file = _ManyFilesField(
        label="GPS tracks or an ethogram",
        help_text="CSV, TSV, xlsx or gzip, up to 1 GB. Several files become one dataset.",
        error_messages={"required": "Choose a file first."},
    )
