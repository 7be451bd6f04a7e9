"""What a biologist may ask of a dataset, and the analysis that answers each question."""

from collections.abc import Callable
from typing import NamedTuple

from analysis.core.record import Analysis
from analysis.models.path.spec import has_times_and_places
from analysis.registry import analyses_for
from behaviour.datasets.models import ReadingSummary
from frontend.forms.columns import column_choices
from tracks.parts import Fixes


class Question(NamedTuple):
    """`first` are the settings that it shows first, if not its analysis's own."""

    name: str
    asks: str
    gives: str
    analysis: Analysis
    first: tuple[str, ...] = ()


def _has_heights(summary: ReadingSummary) -> bool:
    return has_times_and_places(summary) and "altitude" in summary["columns"]


def _has_groups(summary: ReadingSummary) -> bool:
    return bool(column_choices(summary, "treatment"))


def _has_treatments(summary: ReadingSummary) -> bool:
    """Tracks always have times and measures, and the light, but nobody gave those."""
    names = {name for name, _ in column_choices(summary, "treatment")} - {"animal"}
    if summary["kind"] != Fixes.kind:
        return bool(names)
    if "clock" in summary:
        names -= set(summary["clock"]["columns"])
    return any(summary.get("column_kinds", {}).get(it, "category") == "category" for it in names)


def _always(summary: ReadingSummary) -> bool:
    return True


# For each analysis: what it asks, what it gives, and whether these data can answer it.
_OWN: dict[str, tuple[str, str, Callable[[ReadingSummary], bool]]] = {
    "flight": ("How do they fly?", "Soaring, gliding, flapping and perching", _has_heights),
    "movement": ("What are they doing?", "Rest, search and travel, and what drives them", _always),
    "path": ("Where were they, and how far did they go?", "A path through noisy fixes", _always),
    "classifier": ("Can my labels tell the rest?", "Your behaviours for unlabelled time", _always),
    "survival": (
        "How long does each behaviour last, and what follows?",
        "Median stays, hazards and transitions",
        _always,
    ),
    "budget": ("Do groups spend their time differently?", "Shares of time", _has_groups),
    "compare": (
        "Did the treatment change anything?",
        "Every behaviour's share, rate, length and latency",
        _has_treatments,
    ),
}


def question_of(analysis: Analysis) -> Question:
    """A plug-in's is its own title."""
    asks, gives, _ = _OWN.get(analysis.name, (analysis.title, f"It {analysis.purpose}", _always))
    return Question(analysis.name, asks, gives, analysis)


def questions_for(summary: ReadingSummary) -> list[Question]:
    """Those that these data can answer, with the usual one first."""
    offered = [
        it for it in analyses_for(summary) if it.name not in _OWN or _OWN[it.name][2](summary)
    ]
    questions = list(map(question_of, offered))
    if summary["kind"] != Fixes.kind or not has_times_and_places(summary):
        return questions
    decoders = [it for it in offered if it.name in ("flight", "movement")]
    movement = next(it for it in decoders if it.name == "movement")
    gives = "Trips from home, and a map of where each state happens"
    about_places = [Question("foraging", "Where do they forage?", gives, movement, ("budget_by",))]
    if _has_heights(summary) and summary["has_ground"]:
        asks, gives = "How much do they fly at rotor height?", "Heights, and the hours at each site"
        about_places.append(Question("rotors", asks, gives, decoders[0], ("height_band",)))
    after = offered.index(decoders[-1]) + 1
    return [*questions[:after], *about_places, *questions[after:]]
