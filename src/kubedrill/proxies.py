"""Keeps traffic for this machine away from the user's HTTP proxy.

Go's programs, such as kubectl, never send loopback to a proxy. Python's clients and curl do, unless NO_PROXY lists it.
"""

import ipaddress
from collections.abc import Mapping
from urllib.parse import urlsplit

LOOPBACK_HOSTS = "localhost,127.0.0.1,::1"


def is_loopback(url: str) -> bool:
    """Returns whether a URL, with or without its scheme, leads to this machine."""
    host = urlsplit(url if "://" in url else f"//{url}").hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def setting(environment: Mapping[str, str], name: str) -> str:
    """Returns a variable such as http_proxy. It may be spelt in either case, and the lower case wins."""
    return environment.get(name.lower()) or environment.get(name.upper(), "")


def bypassing(environment: Mapping[str, str], hosts: str = LOOPBACK_HOSTS) -> dict[str, str]:
    """Returns the variables that make a child process reach these hosts directly, as well as those listed before."""
    listed = setting(environment, "no_proxy")
    # Python and curl take a star for every host only if it stands alone.
    value = listed if listed == "*" else ",".join(filter(None, [listed, hosts]))
    return {"no_proxy": value, "NO_PROXY": value}
