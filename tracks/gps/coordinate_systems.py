"""Coordinate systems that come inside uploaded maps."""

import re

from tracks.errors import InputError

# PROJ opens the grids and definitions that a system names. A bare name is one of its own.
_NAMES_A_FILE = re.compile(
    r"""(?ix)
    (?: grids | init | file | model ) \s* = (?! [@\w.,:-]+ (?: \s | "(?!") ) )
    | (?: PARAMETERFILE \s* [\[(] \s* "[^"]* | PROJ4_GRIDS ) "\s*,\s*" (?! [@\w.,-]* "(?!") )
    """
)


def check_self_contained(definition: str, name: str) -> None:
    """Refuse well-known text that gives a path or an address."""
    if _NAMES_A_FILE.search(definition):
        raise InputError(
            f"The coordinate system of {name} refers to another file. Export it in a standard "
            "one, such as EPSG:4326."
        )
