"""Numbers and choices as a person would say them."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from django import template

from analysis.core.suitability import meaning_of_suits
from analysis.core.summaries import Summary
from analysis.core.wording import length_of_time
from frontend.figures.words import in_words
from tracks.clock import Clock, zone_name
from tracks.ethograms.budgets import DENOMINATORS
from tracks.outline import Outline, unit_of

_TO_A_SECOND = "%Y-%m-%d %H:%M:%S"
register = template.Library()


@register.filter
def denominator(choice: str) -> str:
    return DENOMINATORS[choice]


@register.filter
def suitability(summary: Summary) -> str:
    return meaning_of_suits(summary)


@register.filter
def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"


@register.filter
def duration(seconds: float) -> str:
    if seconds < 55:
        return f"about {max(math.ceil(seconds / 5), 1) * 5} seconds"
    minutes = max(round(seconds / 60), 1)
    return "about a minute" if minutes == 1 else f"about {minutes} minutes"


def _ends(summary: Mapping[str, Any], form: str) -> list[str]:
    """Of a reading, by its clock. One that records none is in UTC."""
    clock = summary.get("clock")
    instants = pd.to_datetime(pd.Series([summary["first"], summary["last"]]), format="ISO8601")
    return list(Clock(clock["zone"] if clock else "UTC").read(instants).dt.strftime(form))


@register.filter
def time_span(summary: Mapping[str, Any]) -> str:
    first, last = _ends(summary, _TO_A_SECOND)
    clock = summary.get("clock")
    return f"from {first} to {last} ({zone_name(clock) if clock else 'UTC'})"


@register.filter
def days_spanned(summary: Mapping[str, Any]) -> str:
    first, last = (it.lstrip("0") for it in _ends(summary, "%d %b %Y"))
    return f"on {first}" if first == last else f"from {first} to {last}"


@register.filter
def for_pages(message: object) -> str:
    """Without the hints in brackets that name the command line's options."""
    return re.sub(r" \(--[^()]*\)", "", str(message))


@register.filter(is_safe=True)
def words(text: object, states: Sequence[str] = ()) -> str:
    """For a sentence about results. An error keeps the names that a person must type."""
    return in_words(for_pages(text), states)


register.filter(length_of_time)


@register.filter
def equals(name: str, value: str) -> str:
    return f"{name}={value}"


@register.filter
def unit(outline: Outline) -> str:
    return unit_of(outline)
