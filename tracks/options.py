"""The choices that decide how a file is read."""

import zoneinfo
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from tracks.errors import InputError, describe_invalid, quoted
from tracks.reading.roles import ALL_ROLES, Kind

TimeUnit = Literal["ms", "s", "min", "h", "d"]


class ReadOptions(BaseModel):
    """Corrections to what would be guessed. Anything left unset is guessed, or asked for.

    `columns` maps a role to a column's name, or to "" where no column has that role.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Kind | None = None
    columns: dict[str, str] = {}
    time_unit: TimeUnit | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    decimal_mark: Literal["point", "comma"] | None = None
    timezone: str | None = None
    crs: str | None = None

    @field_validator("columns")
    @classmethod
    def _check_roles(cls, columns: dict[str, str]) -> dict[str, str]:
        if unknown := [role for role in columns if role not in ALL_ROLES]:
            raise ValueError(f"{quoted(unknown)} is not a role. Use one of: {' '.join(ALL_ROLES)}.")
        return columns

    @field_validator("timezone")
    @classmethod
    def _check_timezone(cls, name: str | None) -> str | None:
        if name is not None and name not in zoneinfo.available_timezones():
            raise ValueError(f"'{name}' is not a time zone. Use a name such as Europe/Zurich.")
        return name


def parse_options(choices: object) -> ReadOptions:
    """Validate the options' JSON form."""
    try:
        return ReadOptions.model_validate(choices)
    except ValidationError as error:
        raise InputError(describe_invalid(error)) from error
