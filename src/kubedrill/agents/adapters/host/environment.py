"""Chooses the variables that a host agent inherits: those that any program needs, and those that its code names.

This is an allow-list. A deny-list would miss a key with an unusual name, which a dump of the environment would show.
"""

import os
import re
from collections.abc import Set

from kubedrill.agents.support.secret_patterns import names_a_secret, secrets_in
from kubedrill.model.observers.endpoints import urls

_BASICS = re.compile(
    r"""
      PATH | HOME | USER | LOGNAME | SHELL | TERM | TZ | LANG | LANGUAGE | LC_\w+ | XDG_\w+_(HOME|DIRS?)
    | (LD|DYLD|DYLD_FALLBACK)_LIBRARY_PATH | VIRTUAL_ENV | CONDA_PREFIX | PYENV_(ROOT|VERSION)
    | PYTHON(PATH|HOME|USERBASE|NOUSERSITE|UTF8|IOENCODING|UNBUFFERED|DONTWRITEBYTECODE)
    | NODE_(PATH|EXTRA_CA_CERTS) | JAVA_HOME | GO(PATH|ROOT) | GEM_(HOME|PATH) | (CARGO|RUSTUP)_HOME
    | SSL_CERT_(FILE|DIR) | (REQUESTS|CURL)_CA_BUNDLE | (?i:(https?|all|no)_proxy)
    # For `kubedrill mcp`, which the program may start.
    | KUBEDRILL_HOME | DOCKER_(HOST|CONTEXT|CONFIG|CERT_PATH|TLS_VERIFY)
    """,
    re.VERBOSE,
)
# The providers' libraries read these. Without one, a key would be sent to the library's default address.
_MODEL_CLIENT_SETTINGS = re.compile(
    r"(OPENAI|AZURE(_OPENAI)?|ANTHROPIC|(GOOGLE_)?GEMINI|OLLAMA|LITELLM(_PROXY)?|OPENROUTER|GROQ|MISTRAL)"
    r"_(BASE_URL|API_BASE|ENDPOINT|HOST|API_VERSION|MODEL)"
)
# kubedrill or the shell sets these again. The user's values would lead to the user's clusters and telemetry.
_NEVER = {"KUBECONFIG", "KUBERNETES_SERVICE_HOST", "TMPDIR", "PWD", "OLDPWD", "SHLVL", "HOSTNAME", *urls("")}


def basics() -> dict[str, str]:
    """Returns the variables that any program needs in order to start and to reach the network."""
    return {name: value for name, value in os.environ.items() if _BASICS.fullmatch(name)}


def asked_for(words: Set[str]) -> dict[str, str]:
    """Returns the further variables that code with these words in it reads, unless they hold a key."""
    return {name: os.environ[name] for name in _read_by(words) if not _holds_a_key(name)}


def keys_wanted(words: Set[str]) -> list[str]:
    """Returns the names of the keys that code with these words in it reads."""
    return list(filter(_holds_a_key, _read_by(words)))


def _read_by(words: Set[str]) -> list[str]:
    names = (name for name in sorted(os.environ.keys() - _NEVER) if not _BASICS.fullmatch(name))
    return [name for name in names if (name in words and name != "_") or _MODEL_CLIENT_SETTINGS.fullmatch(name)]


def _holds_a_key(name: str) -> bool:
    return names_a_secret(name) or bool(secrets_in(os.environ[name]))
