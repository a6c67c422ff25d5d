"""Checks the name of a new resource before anything is written under it."""

from pydantic import ValidationError

from kubedrill.errors import InputError
from kubedrill.model.problems import problems_in
from kubedrill.model.resources import Metadata


def require_a_valid_name(name: str) -> None:
    try:
        Metadata(name=name)
    except ValidationError as error:
        raise InputError(f"the name {name!r} will not do: {problems_in(error)[0].message}") from None
