"""Numbers as a reader wants them. Ranges in brackets are 95% intervals."""

import math
import re
from collections.abc import Mapping
from typing import Any

Row = Mapping[str, Any]
AS_OBSERVED = "(as observed; the model misses it)"
_MOST_ZEROS, _MOST_PLACES = 3, 6
_UNITS_S = {"s": 1, "min": 60, "h": 3600, "days": 86400}


def estimate(row: Row, centre: str = "median", gap: str = " ", factor: float = 1) -> str:
    """With its interval, rounded to two digits of the interval's width."""
    middle, lower, upper = (
        math.nan if row[name] is None else row[name] * factor for name in (centre, "lower", "upper")
    )
    if not 1e-9 * abs(middle) < upper - lower < math.inf:
        return plain(middle)
    places = max(0, 1 - math.floor(math.log10(upper - lower)))
    # A row of zeros says less than the bound does.
    if places > _MOST_ZEROS and lower >= 0 and not round(middle, min(places, _MOST_PLACES)):
        return f"under {plain(max(upper, 10**-_MOST_PLACES), 2)}"
    return f"{middle:z,.{places}f}{gap}({lower:z,.{places}f} to {upper:z,.{places}f})"


def plain(value: float | None, digits: int = 3) -> str:
    """As `significant`, without zeros at the end."""
    text = significant(value, digits)
    return text.rstrip("0").rstrip(".") if "." in text else text


def significant(value: float | None, digits: int = 3) -> str:
    """Never with an exponent, and blank if it is unknown."""
    if value is None or not math.isfinite(value):
        return ""
    places = digits - 1 - math.floor(math.log10(abs(value))) if value else 0
    if not round(value, _MOST_PLACES):
        return "0"
    return f"{value:z,.{min(max(places, 0), _MOST_PLACES)}f}"


def percent(row: Row, centre: str) -> str:
    """A share times 100, with its interval if it has one, as in "42% (35 to 49)"."""
    text = estimate(row, centre, factor=100)
    return text.replace(" (", "% (", 1) if " (" in text else f"{text}%"


def with_unit(row: Row, centre: str, unit: str, factor: float = 1) -> str:
    """With its interval if it has one, as in "3.8 h (3.3 to 4.3)"."""
    text = estimate(row, centre, factor=factor)
    return text.replace(" (", f" {unit} (", 1) if " (" in text else f"{text} {unit}"


def _values_in(setting: str) -> dict[str, str]:
    return dict(it.partition("=")[::2] for it in re.split(r", (?=[^,=]+=)", setting))


def _said(values: Mapping[str, str]) -> str:
    return " and ".join(f"{name} is {value}" for name, value in values.items())


def where(setting: str) -> str:
    """`drug=b, sex=f` becomes: where drug is b and sex is f."""
    return f"where {_said(_values_in(setting))}"


def one_than_another(setting: str, versus: str) -> str:
    """Such as: where drug is b than where it is a, given that sex is f."""
    own, other = _values_in(setting), _values_in(versus)
    shared = {name: value for name, value in own.items() if other.get(name) == value}
    if own.keys() != other.keys() or len(own) - len(shared) != 1:
        return f"{where(setting)} than {where(versus)}"
    [name] = own.keys() - shared.keys()
    given = f", given that {_said(shared)}" if shared else ""
    return f"where {name} is {own[name]} than where it is {other[name]}{given}"


def levels_compared(row: Row) -> str:
    """Of a contrast with a `variable`, its `level` and `versus`, and perhaps `within`."""
    within = row.get("within", "all")
    given = "" if within == "all" else f", given that {_said(_values_in(within))}"
    return f"where {row['variable']} is {row['level']} than where it is {row['versus']}{given}"


def effect_on(subject: str, row: Row, difference: str) -> str:
    """The sentence for a contrast of two levels' means."""
    return (
        f"{subject} is {'greater' if row['difference'] > 0 else 'smaller'} {levels_compared(row)}: "
        f"it differs by {difference}, on {row['replicates']}."
    )


def unit_of_time(seconds: float) -> tuple[str, int]:
    """The first in which it is under 120, with that unit's length in seconds."""
    return next(it for it in _UNITS_S.items() if not abs(seconds) >= 120 * it[1] or it[0] == "days")


def length_of_time(seconds: float | None, digits: int = 2) -> str:
    """In a unit that suits it, and blank if it is unknown."""
    if seconds is None or not math.isfinite(seconds):
        return ""
    unit, size = unit_of_time(seconds)
    return f"{plain(float(f'{seconds / size:.{digits}g}'), digits)} {unit}"


def time_estimate(row: Row, centre: str = "median") -> str:
    """Of seconds, in a unit that suits them."""
    if row[centre] is None or not math.isfinite(row[centre]):
        return ""
    unit, size = unit_of_time(row[centre])
    return with_unit(row, centre, unit, 1 / size)


def distance(metres: float) -> str:
    """To two significant figures: in m under a kilometre, and else in km."""
    rounded = float(f"{metres:.2g}")
    return f"{rounded:,g} m" if rounded < 1000 else f"{rounded / 1000:,g} km"


def listed(parts: list[str]) -> str:
    """Such as: a, b and c."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
