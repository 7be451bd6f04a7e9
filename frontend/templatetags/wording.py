"""Numbers and choices as a person would say them."""

import math

from django import template

from tracks.ethograms.budgets import DENOMINATORS

register = template.Library()


@register.filter
def denominator(choice: str) -> str:
    return DENOMINATORS[choice]


@register.filter
def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"


@register.filter
def duration(seconds: float) -> str:
    if seconds < 55:
        return f"about {max(math.ceil(seconds / 5), 1) * 5} seconds"
    minutes = max(round(seconds / 60), 1)
    return "about a minute" if minutes == 1 else f"about {minutes} minutes"
