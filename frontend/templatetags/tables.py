"""The body of a table. A template's loops take far longer over thousands of cells."""

from html import escape

from django import template
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def as_rows(rows: list[list[str]]) -> SafeString:
    return SafeString("\n".join(map(_row, rows)))


def _row(cells: list[str]) -> str:
    first, *others = map(escape, cells)
    return f'<tr><th scope="row">{first}</th>{"".join(f"<td>{it}</td>" for it in others)}</tr>'
