"""The dashboard of a survival analysis."""

from collections.abc import Iterator

from frontend.dashboards.common import all_parameters, budget_charts, transition_matrix
from frontend.dashboards.parts import Chart, Findings, Table
from frontend.figures.curves import draw_hazards, draw_survival
from frontend.figures.transition_diagram import draw_transition_diagram

CHARTS = [
    *budget_charts("from the variation between animals or observations"),
    Chart(
        "transitions",
        "Transition diagram",
        "An arrow is as wide as the probability that a stay ends that way, and has the colour "
        "of the state that it leaves. Circles grow with the share of time.",
        lambda findings, _: draw_transition_diagram(
            findings.table("transitions"), findings.table("budget"), findings.colours
        ),
    ),
    Chart(
        "survival",
        "Survival curves: how long stays last",
        "The share of stays that last at least this long. The coloured line and its 95% band "
        "are the model's. Where the black steps leave the band, the model misses the data.",
        lambda findings, _: draw_survival(
            findings.table("curves"), findings.table("observed_curves"), findings.colours
        ),
    ),
    Chart(
        "hazards",
        "Hazard curves: when each exit is taken",
        "The rate of each exit among stays that have lasted this long, with 95% bands. Dots "
        "are observed rates. A falling curve means that long stays tend to go on.",
        lambda findings, _: draw_hazards(
            findings.table("curves"), findings.table("observed_curves"), findings.colours
        ),
    ),
]


def tables(findings: Findings) -> Iterator[Table]:
    yield transition_matrix(findings, "The probability that a stay ends in each state.")
    yield all_parameters(
        findings,
        "Posterior medians with 95% intervals. A coefficient is on the log of the mean time in "
        "seconds to an exit, were there no other exits; sd is the spread of a grouping on that "
        "scale. With a shape under 1, leaving grows less likely as a stay goes on.",
    )
