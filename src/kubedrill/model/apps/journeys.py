"""What an App's customers do, and which of its data must survive."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, StringConstraints, field_validator, model_validator

from kubedrill.model.base import Name, OneOf, Spec
from kubedrill.model.faults.steps import Pointer

Variable = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=50)]


class BasicLogin(Spec):
    user: str
    """The user's name."""
    password: str
    """The password, which is usually ${secret.NAME.KEY}."""


class Upload(Spec):
    field: str
    """The name of the form's field."""
    name: str
    """The file's name."""
    content: str
    """The file's text."""


class Exchange(Spec):
    """One HTTP request to the entry component, and what its reply must be.

    Any text may hold ${visit.id}, ${visit.idBase64}, ${secret.NAME.KEY} and what an earlier request has saved.
    """

    method: Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"] = "GET"
    """The HTTP method."""
    # Two slashes would name another host.
    path: str = Field(pattern=r"^/([^/\\\s]\S*)?$")
    """The path, with any query."""
    headers: dict[str, str] = Field(default_factory=dict)
    """Headers to send. Cookies are kept for the length of a visit."""
    login: BasicLogin | None = None
    """Credentials for HTTP's basic authentication."""
    body: dict[str, JsonValue] | None = None
    """A body to send as JSON."""
    form: dict[str, str] | None = None
    """A body to send as a form."""
    upload: Upload | None = None
    """A file to send as multipart/form-data."""
    text: str | None = None
    """A body to send as it is."""
    status: int | None = Field(None, ge=100, le=599)
    """The status that the reply must have. Without it, any from 200 to 299 will do. No redirect is followed."""
    expect: dict[Pointer, JsonValue] = Field(default_factory=dict)
    """Values that the reply's JSON must have, by JSON pointer."""
    contains: list[Annotated[str, StringConstraints(min_length=1)]] = Field(default_factory=list)
    """Texts that the reply must hold."""
    save: dict[Variable, str] = Field(default_factory=dict)
    """Values for later requests. Each is a JSON pointer, or else a regular expression with one group."""
    accepted: dict[Name, str] = Field(default_factory=dict)
    """The key of a row that the application has now promised to keep, by the name of its data."""
    eventually: bool = False
    """If true, the request is repeated until its reply is right or the visit's time is up."""

    @model_validator(mode="after")
    def _has_one_body(self) -> Self:
        if sum(body is not None for body in (self.body, self.form, self.upload, self.text)) > 1:
            raise ValueError("give only one of body, form, upload and text")
        return self

    @field_validator("save")
    @classmethod
    def _can_find_each_value(cls, places: dict[str, str]) -> dict[str, str]:
        for name, place in places.items():
            try:
                if not place.startswith("/") and re.compile(place).groups != 1:
                    raise ValueError(f"{name} needs a JSON pointer such as /id, or an expression with one group")
            except re.error as error:
                raise ValueError(f"{name} is no regular expression: {error}") from None
        return places


class JourneySpec(Spec):
    requests: list[Exchange] = Field(min_length=1, max_length=12)
    """The requests of one visit, in order."""
    long: bool = False
    """Whether it has the longer latency limit, and counts tenfold in harm."""

    @field_validator("requests")
    @classmethod
    def _checks_some_content(cls, requests: list[Exchange]) -> list[Exchange]:
        if not any(request.expect or request.contains for request in requests):
            raise ValueError("give a request expect or contains, or a stub that answers 200 would pass")
        return requests


class Listing(Spec):
    component: Name
    """The component in whose pod the command runs. Its image must have `sh`."""
    command: list[str] = Field(min_length=1)
    """The program and its arguments. Each line that it prints is a key, then a space and a value."""


class DataSpec(OneOf):
    """Rows that must survive. Each has a key, and a value that must not change."""

    sql: str | None = Field(None, min_length=1)
    """A query on the PostgreSQL component that returns two columns: the key and the value."""
    exec: Listing | None = None
    """A command that lists the rows, for data in files."""
