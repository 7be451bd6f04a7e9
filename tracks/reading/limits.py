"""How large a table may be. Each check comes before the memory that it guards is taken."""

from tracks.errors import InputError

MAX_ROWS = 10_000_000
MAX_COLUMNS = 2000
MAX_CELLS = 400_000_000


def check_rows(count: int) -> None:
    """Refuses more than `MAX_ROWS`."""
    if count > MAX_ROWS:
        raise InputError(
            f"The data have more rows than the limit of {MAX_ROWS:,}. "
            "Split them by animal or by year."
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    """Refuses a table of more than `MAX_COLUMNS` columns or `MAX_CELLS` cells."""
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"{name} is past the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. "
            "Leave out the columns that are not needed."
        )


def check_expansion(rows: int, cause: str, remedy: str) -> None:
    """For steps that make several rows of one."""
    if rows > MAX_ROWS:
        raise InputError(
            f"{cause} would make {rows:,} rows, over the limit of {MAX_ROWS:,}. {remedy}"
        )
