"""What a kind of data's reader says about it. Its plug-in may since have been removed."""

from django import template

from tracks.readers import READERS

register = template.Library()


@register.filter
def kind_title(kind: str) -> str:
    return READERS[kind].title if kind in READERS else kind.capitalize()


@register.filter
def sketch_caption(kind: str) -> str:
    return READERS[kind].sketch.caption if kind in READERS else ""
