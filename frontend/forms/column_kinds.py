"""A choice of kind for each covariate."""

from frontend.forms.fields import ListField
from tracks.columns.kinds import kind_by_role
from tracks.parts import COLUMN_KINDS
from tracks.reading.names import find_column
from tracks.reading.options import split_column_kind

PREFIX = "kind_of_"


def kind_fields(
    kinds: dict[str, str], corrections: list[str], roles: dict[str, str]
) -> dict[str, ListField]:
    """Left blank, a column is guessed. One that the data lack is offered, so that it can go."""
    chosen = {
        find_column(name, list(kinds)) or name: kind
        for name, kind in map(split_column_kind, corrections)
    }
    names = [name for name in kinds if not kind_by_role(name, roles)]
    fields = {}
    for at, name in enumerate(dict.fromkeys([*names, *chosen])):
        guess = "automatic" if name in chosen else f"{kinds[name]} (guessed)"
        fields[PREFIX + name] = ListField(
            label=name,
            choices=[("", guess), *((kind, kind) for kind in COLUMN_KINDS)],
            initial=chosen.get(name, ""),
            required=False,
            widget=ListField.Options({"id": f"column-kind-{at}"}),
        )
    return fields
