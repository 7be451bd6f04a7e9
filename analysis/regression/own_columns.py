"""Names for the columns that a model adds beside a formula's variables.

Each begins with a mark that sets it apart from a user's column of the same name.
"""

_MARK = "|"


def own_column(name: str) -> str:
    """The name behind a mark that sets it apart from the variables' names."""
    return _MARK + name


def grouping_key(column: str) -> str:
    """Where a column's values name groups, even if a term takes them as numbers."""
    return own_column(column)


def source_of(name: str) -> str:
    """The user's column behind a variable, or behind a grouping's key."""
    return name.lstrip(_MARK)
