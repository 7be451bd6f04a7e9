"""The models' parameters, by the names that a person would give them."""

from analysis.core.wording import estimate
from frontend.dashboards.parts import Columns, Findings, Section, Table, formatted, listing
from frontend.figures.words import term_in_words

_NAMES = {
    "climb_m": "Climb in a step (m)",
    "climb_sd_m": "SD of the climb (m)",
    "step_scale_m": "Step length: Weibull scale (m)",
    "step_shape": "Step length: Weibull shape",
    "step_mean_m": "Step length: mean (m)",
    "step_sd_m": "Step length: SD (m)",
    "step_zero_share": "Share of steps of zero",
    "step_lean": "Dependence on the last step (0 is none)",
    "turn_mean_rad": "Mean turn (radians)",
    "turn_concentration": "Concentration of turns",
    "dwell_size": "Regularity of stays (1 is geometric)",
    "terrain_mean": "Terrain: mean",
    "terrain_sd": "Terrain: SD",
    "first": "Chance of coming first",
    "switch": "Chance of the next state",
    "switch_effect": "Effect on switching",
    "switch_sd": "SD of switching",
    "step_effect": "Effect on step length",
    "step_effect_sd": "SD of the effects on step length",
    "sd": "SD",
}


def parameter_in_words(name: str, level: str = "") -> str:
    words = _NAMES.get(name) or name.replace("_", " ").capitalize()
    return f"{words}: {term_in_words(level)}" if level else words


def prior_table(findings: Findings) -> Table:
    table = listing(
        "Priors",
        "To change one, give NAME=VALUE under the model's settings, and fit again.",
        findings.table("priors"),
        {"Name": "prior", "Value": "value", "Meaning": "meaning"},
        folded=True,
    )
    return table._replace(section=Section.CHECKS, verbatim=True)


def all_parameters(findings: Findings, caption: str) -> Table:
    columns: Columns = {
        "Parameter": lambda row: parameter_in_words(row["parameter"]),
        "Level": lambda row: term_in_words(str(row["level"])),
        "Estimate": estimate,
        "Effective draws": formatted("ess", ",.0f"),
        "R-hat": formatted("rhat", ".3f"),
    }
    title = "All parameters, with their diagnostics"
    table = listing(title, caption, findings.table("parameters"), columns, folded=True)
    return table._replace(section=Section.CHECKS)
