"""Refusals: faults of the input, as opposed to faults of the program."""

from collections.abc import Iterable

from pydantic import ValidationError


class InputError(ValueError):
    """The input cannot be used. The message names the cause and the remedy, for a person."""


def quoted(names: Iterable[object], most: int = 12) -> str:
    """List names for a message, cut short where there are many."""
    texts = [f"'{name}'" for name in names]
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def describe_invalid(error: ValidationError) -> str:
    """Put pydantic's complaints about options in one line."""
    complaints = []
    for item in error.errors():
        place = ".".join(map(str, item["loc"]))
        own_words = item["type"] == "value_error"
        complaints.append(str(item["ctx"]["error"]) if own_words else f"{place}: {item['msg']}.")
    return " ".join(complaints)
