"""The manual's table of the trials, and the targets that they miss."""

import statistics
from collections.abc import Iterator, Mapping
from typing import Any

from benchmarks.trials.catalogue import TRIALS
from benchmarks.trials.running import STRENGTHS, Draw
from benchmarks.trials.scoring import JUDGED, coverage

Scores = list[dict[str, Any]]
_FEWEST_STUDIES = 100
_MOST_NAMED = 0.08
_LEAST_HELD, _MOST_HELD = 0.91, 0.99
_LEAST_FOUND_BESIDE_T_TESTS = 0.9
_QUANTITIES = {"share": "Budgets", "median_s": "Median stays", "probability": "Probabilities"}
_HEADER = [
    "Trial",
    "Studies",
    "Absent effect named (t-tests)",
    "Real effect found (t-tests)",
    *(f"{name} held" for name in _QUANTITIES.values()),
    "Converged",
    "Median time",
]


def report(outcomes: Mapping[Draw, dict[str, Any]]) -> str:
    rows, misses = [_HEADER, ["---"] * len(_HEADER)], []
    for name, trial in TRIALS.items():
        own = {draw: outcome for draw, outcome in outcomes.items() if draw.trial == name}
        forms = {
            form: [it for draw, it in own.items() if draw.form == form and "failure" not in it]
            for form in STRENGTHS
        }
        if all(forms.values()):
            rows.append([trial.title, *_cells(forms)])
        if own:
            misses += [f"- {name}: {miss}" for miss in _misses(forms, JUDGED[trial.model])]
        misses += [
            f"- {name}: {draw.form} study {draw.seed} failed with {it['failure']}"
            for draw, it in own.items()
            if "failure" in it
        ]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    lines += ["", "Pairs of figures are without the effect, and with it.", ""]
    return "\n".join([*lines, *(["Missed:", *misses] if misses else ["Every target is met."])])


def _rate(scores: Scores, name: str) -> float:
    return statistics.fmean(it[name] for it in scores)


def _cells(forms: Mapping[str, Scores]) -> Iterator[str]:
    null, effect = forms["null"], forms["effect"]
    yield f"{len(null)}, {len(effect)}"
    yield f"{_rate(null, 'named'):.0%} ({_rate(null, 't_tests_named'):.0%})"
    yield f"{_rate(effect, 'found'):.0%} ({_rate(effect, 't_tests_found'):.0%})"
    for quantity in _QUANTITIES:
        held = [coverage(scores, quantity) for scores in (null, effect)]
        yield ", ".join(f"{it:.0%}" for it in held if it is not None)
    yield f"{_rate(null + effect, 'converged'):.0%}"
    yield f"{statistics.median(it['seconds'] for it in null + effect):.1f} s"


def _misses(forms: Mapping[str, Scores], quantities: tuple[str, ...]) -> Iterator[str]:
    null, effect = forms["null"], forms["effect"]
    if (fewest := min(len(null), len(effect))) < _FEWEST_STUDIES:
        yield f"a form has only {fewest} of {_FEWEST_STUDIES} studies"
    if not fewest:
        return
    if (named := _rate(null, "named")) > _MOST_NAMED:
        yield f"an absent effect is named in {named:.1%} of studies, over {_MOST_NAMED:.0%}"
    found, by_t_tests = (sum(it[name] for it in effect) for name in ("found", "t_tests_found"))
    if by_t_tests and found / by_t_tests < _LEAST_FOUND_BESIDE_T_TESTS:
        yield f"a real effect is found in {found} studies, and by t-tests in {by_t_tests}"
    for form, scores in forms.items():
        for quantity in quantities:
            held, what = coverage(scores, quantity), _QUANTITIES[quantity].lower()
            if held is None:
                yield f"{what} have no intervals in the {form} form"
            elif not _LEAST_HELD <= held <= _MOST_HELD:
                yield f"{held:.1%} of the intervals of {what} hold the truth in the {form} form"
