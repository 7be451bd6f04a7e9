"""A fit's name and its answer, for lists and headings."""

from django import template
from pydantic.fields import FieldInfo

from analysis.core.wording import length_of_time, listed
from analysis.registry import ANALYSES
from behaviour.fits.models import Fit
from frontend.figures.words import in_words

# Other settings go by their titles.
_PHRASES = {
    "states": "{} states",
    "treatment": "by {}",
    "switching_by": "switching by {}",
    "budget_by": "budgets by {}",
    "grouped_by": "grouped by {}",
    "daily_cycle": "with a daily cycle",
    "own_switching": "each animal's own switching",
    "dwell": "stays of a typical length",
    "memory": "with the previous behaviour",
    "anchor": "anchored to labels",
    "height_band": "at {} m",
    "step_s": "steps of {}",
    "sampling_limit_s": "sampled for at most {}",
    "without": "without {}",
    "formula": "{}",
    "mean": "{}",
    "family": "{}",
}
register = template.Library()


def _phrase(name: str, setting: FieldInfo, value: object) -> str:
    if isinstance(value, list):
        value = listed(list(map(str, value)))
    elif isinstance(value, int | float) and name.endswith("_s"):
        value = length_of_time(value, 3)
    title = str(setting.title)
    title = title[:1].lower() + title[1:]
    if name in _PHRASES:
        return _PHRASES[name].format(value)
    return title.removesuffix("?") if value is True else f"{title} {value}"


@register.filter
def heading(fit: Fit) -> str:
    """The name that it was given or, if none, its analysis and the settings that were chosen."""
    if fit.name or not (analysis := ANALYSES.get(fit.spec["model"])):
        return fit.title
    phrases = [
        _phrase(name, setting, value)
        for name, setting in analysis.spec.settings().items()
        if (value := fit.spec.get(name)) not in (None, [], setting.default)
    ]
    kind = "Applied model" if fit.applies_another else analysis.title
    return in_words(", ".join([kind, *phrases]))


@register.filter
def headline(sentences: list[str], leading: int | None) -> str:
    return in_words(" ".join(sentences[: leading or 1]))
