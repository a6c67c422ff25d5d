"""Posts to an HTTP endpoint of the user's: an agent that runs as a service, or a telemetry backend."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter, Retry

from kubedrill import proxies
from kubedrill.agents.support.secrets import Secrets, credentials_in, without_credentials
from kubedrill.errors import InputError, ProviderError

_RETRY = Retry(
    total=4,
    backoff_factor=0.5,
    allowed_methods=None,
    raise_on_status=False,
    retry_after_max=30,
)
_TRANSIENT = (429, 502, 503, 504)


class RefusedError(ProviderError):
    """A receiver answered a request with a status other than 2xx."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message, lasting=status in (401, 403, 404, 405))
        self.status = status


def checked_url(text: str, flag: str) -> str:
    try:
        parts = urlsplit(text.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.geturl()
    except ValueError:
        pass
    raise InputError(f"{flag} needs a URL such as http://localhost:8000, with its http:// or https://")


@dataclass(frozen=True)
class Receiver:
    """A URL to post to, and the headers to send with each request. Either may hold credentials."""

    url: str = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)

    @classmethod
    def parse(cls, url: str, headers: Iterable[str], flag: str) -> "Receiver":
        """Checks a URL and its headers, each NAME=VALUE or NAME: VALUE. An error names `flag`."""
        pairs = [re.fullmatch(r"([\w-]+) *[:=] *([ -~]+)", header.strip(), re.ASCII) for header in headers]
        if not all(pairs):
            raise InputError(f"each header for {flag} must be NAME=VALUE, in ASCII and on one line")
        return cls(checked_url(url, flag), {pair[1]: pair[2] for pair in pairs if pair})

    def __str__(self) -> str:
        return without_credentials(self.url)

    @property
    def secrets(self) -> Secrets:
        # The last word is the token of "Bearer TOKEN".
        return Secrets.of([*credentials_in(self.url), *(value.split()[-1] for value in self.headers.values())])

    def post(self, path: str, body: bytes, headers: Mapping[str, str], retry_on: Collection[int] = _TRANSIENT) -> bytes:
        """Posts to a path below the URL, and returns the reply. It retries a broken connection and these statuses."""
        parts = urlsplit(self.url)
        url = parts._replace(path=parts.path.rstrip("/") + path).geturl() if path else self.url
        try:
            with requests.Session() as http:
                http.trust_env = not proxies.is_loopback(url)
                http.mount(f"{parts.scheme}://", HTTPAdapter(max_retries=_RETRY.new(status_forcelist=retry_on)))
                reply = http.post(url, body, headers={**headers, **self.headers}, timeout=30, allow_redirects=False)
        except requests.RequestException as error:
            raise ProviderError(self.secrets.hidden(f"{without_credentials(url)} did not answer: {error}")) from None
        if reply.status_code >= 300:
            message = f"{without_credentials(url)} answered {reply.status_code}: {reply.text[:300]}"
            raise RefusedError(self.secrets.hidden(message), reply.status_code)
        return reply.content
