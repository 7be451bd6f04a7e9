"""A result's main findings in a few plain sentences. Ranges in brackets are 95% intervals."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from frontend.dashboards.parts import Findings, Row, estimate
from tracks.ethograms.budgets import DENOMINATORS

_MOST_NAMED = 3


def _time(seconds: float) -> str:
    unit, size = next(
        it for it in [("s", 1), ("min", 60), ("h", 3600)] if seconds < 120 * it[1] or it[0] == "h"
    )
    return f"{float(f'{seconds / size:.2g}'):,g} {unit}"


def _percent(row: Row, centre: str) -> str:
    return estimate(row, centre, factor=100).replace(" (", "% (", 1)


def _budget(findings: Findings) -> Iterator[str]:
    if findings.has("budget"):
        first, *others = (
            findings.table("budget").query("group == 'all'").nlargest(3, "share").to_dict("records")
        )
        whole = findings.summary.get("denominator")
        opening = f"Of {DENOMINATORS[whole]}, the most" if whole else "The most"
        rest = " and ".join(f"{row['state']} ({row['share']:.0%})" for row in others)
        yield (
            f"{opening} time went to {first['state']}: {_percent(first, 'share')}."
            + f" Then came {rest}." * bool(rest)
        )


def _clear(rows: pd.DataFrame, none: pd.Series | float) -> pd.DataFrame:
    """Those whose interval leaves out no effect, the clearest first."""
    margin = np.maximum(rows["lower"] - none, none - rows["upper"]) / (
        rows["upper"] - rows["lower"]
    )
    return rows.loc[margin[margin > 0].sort_values(ascending=False).index]


def _count(clear: pd.DataFrame, rows: pd.DataFrame, what: str) -> str:
    if clear.empty:
        return f"None of the {len(rows)} {what} is clear of chance."
    chance = " Chance alone would give about one in twenty." * (len(rows) >= 5)
    return (
        f"Of {len(rows)} {what}, {len(clear)} {'is' if len(clear) == 1 else 'are'} clear.{chance}"
    )


def _switching(effect: Row) -> str:
    term, _, switch = effect["level"].rpartition(": ")
    switch = f"The switch from {switch.replace('>', ' to ')}"
    if cycle := re.fullmatch(r"(?:sin|cos)\((.*)\)", term):
        return f"{switch} varies with {cycle[1]}."
    return f"{switch} gets {'more' if effect['median'] > 0 else 'less'} likely with {term}."


def of_tracks(findings: Findings) -> Iterator[str]:
    yield from _budget(findings)
    parameters, step_s = findings.table("parameters"), findings.summary["step_s"]
    if len(steps := parameters[parameters["parameter"] == "step_mean_m"]):
        lengths = ", ".join(
            f"{float(f'{row.median:.2g}'):,g} m in {row.level}" for row in steps.itertuples()
        )
        yield f"An average step of {_time(step_s)} covers {lengths}."
    stays = findings.table("transitions").query("`from` == to").set_index("from")["probability"]
    stays = (step_s / (1 - stays)).drop(findings.summary["unsupported_states"]).sort_values()
    if len(stays) > 1:
        yield (
            f"An average stay lasts from {_time(stays.iloc[0])} in {stays.index[0]} "
            f"to {_time(stays.iloc[-1])} in {stays.index[-1]}."
        )
    if len(effects := parameters[parameters["parameter"] == "switch_effect"]):
        clear = _clear(effects, 0)
        yield _count(clear, effects, "effects on switching")
        yield from list(dict.fromkeys(map(_switching, clear.to_dict("records"))))[:_MOST_NAMED]
    if findings.has("candidates"):
        best = findings.table("candidates")["model"].iloc[0]
        yield f"Of the models compared, this predicts best: {best}."
    if findings.has("agreement") and len(
        matched := findings.table("agreement").dropna(subset="accuracy")
    ):
        share = np.average(matched["accuracy"], weights=matched["steps"])
        yield f"The states agree with your labels on {share:.0%} of the labelled steps."


def of_stays(findings: Findings) -> Iterator[str]:
    yield from _budget(findings)
    whole = "animals == 'population' and to == 'any' and quantity == 'median_s'"
    answers = findings.table("answers").query(f"{whole} and setting == 'all'")
    if len(stays := answers.dropna(subset="median").sort_values("median")):
        ends = dict.fromkeys(
            f"{_time(row['median'])} in {row['from']}"
            for row in stays.iloc[[0, -1]].to_dict("records")
        )
        yield f"A typical stay lasts {'from ' * (len(ends) > 1)}{' to '.join(ends)}."
    if len(exits := findings.table("transitions").query("probability < 0.9999 and `from` != to")):
        row = exits.loc[exits["count"].idxmax()]
        yield f"Of the stays in {row['from']}, {_percent(row, 'probability')} lead to {row['to']}."
    if findings.has("contrasts") and len(rows := findings.table("contrasts").query(whole)):
        yield _count(clear := _clear(rows, 1), rows, "differences in the length of stays")
        for row in clear.head(_MOST_NAMED).to_dict("records"):
            yield (
                f"At {row['setting']}, stays in {row['from']} last {estimate(row)} times as long "
                f"as at {row['versus']}."
            )


def of_budgets(findings: Findings) -> Iterator[str]:
    yield from _budget(findings)
    if findings.has("contrasts"):
        rows = findings.table("contrasts")
        yield _count(clear := _clear(rows, 0), rows, "differences between groups")
        for row in clear.head(_MOST_NAMED).to_dict("records"):
            within = f", within {row['within']}" * (row["within"] not in ("", "all"))
            yield (
                f"The share of {row['state']} differs by "
                f"{estimate(row, 'difference', factor=100)} percentage "
                f"points between {row['variable']} {row['level']} and {row['versus']}{within}."
            )


def of_observations(findings: Findings) -> Iterator[str]:
    yield from _budget(findings)
    if findings.has("raters"):
        raters = findings.table("raters")
        overlap = np.average(raters["overlap"], weights=raters["either_s"])
        yield f"When one of two raters scored a behaviour, both did for {overlap:.0%} of the time."
