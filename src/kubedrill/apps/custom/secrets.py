"""Tells an App's secrets from the rest of its objects, so that they stay out of every record."""

import re
from collections.abc import Iterator, Sequence

from kubedrill.apps.custom.confining import images_of
from kubedrill.model.base import KubeObject

_SECRET_NAME = r"pass|pwd|secret|token|key|salt|credential|auth|dsn"
_SETTING = re.compile(rf"""^[\s"']*[\w.-]*(?:{_SECRET_NAME})[\w.-]*["']?\s*[:=]\s*["']?([^\s"',]+)""", re.I | re.M)
_IN_URL = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")
# A value of this length is no user's, database's or host's name, whatever its key.
_LONG = 64


def blanked(obj: KubeObject) -> KubeObject:
    """Returns a Secret with its keys and no values, and any other object as it is."""
    fields = [name for name in ("data", "stringData") if obj["kind"] == "Secret" and name in obj]
    return obj | {name: dict.fromkeys(obj[name], "") for name in fields}


def secret_texts(objects: Sequence[KubeObject]) -> dict[str, str]:
    """Returns the text under each key of each Secret, by its placeholder's name."""
    return {
        f"secret.{obj['metadata']['name']}.{key}": str(text)
        for obj in objects
        if obj["kind"] == "Secret"
        for key, text in obj.get("stringData", {}).items()
    }


def values_to_hide(objects: Sequence[KubeObject]) -> list[str]:
    """Returns the passwords, keys and tokens. One that is part of an object's or an image's name is no secret."""
    public = " ".join([*(obj["metadata"]["name"] for obj in objects), *images_of(objects)])
    return sorted({value for value in _candidates(objects) if value not in public})


def _candidates(objects: Sequence[KubeObject]) -> Iterator[str]:
    for secret in (obj for obj in objects if obj["kind"] == "Secret"):
        yield from secret.get("data", {}).values()
        for key, value in secret.get("stringData", {}).items():
            text = str(value)
            inside = [*_SETTING.findall(text), *_IN_URL.findall(text)]
            # The whole text is hidden too, since kubectl shows it in base64.
            if inside or len(text) >= _LONG or re.search(_SECRET_NAME, key, re.I):
                yield from (text, text.strip(), *(found for found in inside if not found.startswith(("$", "/"))))
