"""Classifies a provider's errors: a context overflow, a transient failure, or one that a retry cannot mend."""

import json
import re
from dataclasses import dataclass

from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

BACKOFF_S = (1, 2, 4, 8, 16, 32)

_LONGEST_WAIT_S = 120
# Only OpenAI has an error code for a context overflow, so the others are known by their words.
_OVERFLOW = re.compile(
    r"context[ _](length|size|window|limit)|(prompt|input) (\(\d+ tokens\) )?is too long|input token count"
    r"|max_model_len|maximum (model|prompt) length",
    re.IGNORECASE,
)
# Gemini answers a wrong key with 400.
_WRONG_KEY = re.compile(r"API[ _]key (not valid|expired)|pass a valid API key", re.IGNORECASE)
# An empty account is a 429 at OpenAI, and a 400 at Anthropic. Gemini's 429 also speaks of a quota, but is transient.
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance is too low|reached your specified .*usage limits")
# Groq, Ollama and llama.cpp answer with an error when their own model writes a call that they cannot parse.
_MALFORMED_CALL = re.compile(r"tool_use_failed|error parsing tool call|Failed to parse tool call")


@dataclass(eq=False)
class EndpointError(Exception):
    status: int | None
    """The HTTP status. It is None if the endpoint did not answer, and 200 if its body was not a reply of the API."""
    text: str
    retry_after: str = ""

    @classmethod
    def of(cls, status: int, body: object, retry_after: str = "") -> "EndpointError":
        """Reads an error from a response body, in any of the providers' shapes."""
        # Gemini wraps its error in a list.
        error = body[0] if isinstance(body, list) and body else body
        error = error.get("error") or error if isinstance(error, dict) else error
        fields = error if isinstance(error, dict) else {"message": error}
        code, message = fields.get("code"), fields.get("message")
        if status == 200:
            # A gateway that has already sent its status can only give the real one in the body.
            is_final = _OVERFLOW.search(json.dumps(fields)) or code == "invalid_prompt"
            status = code if isinstance(code, int) and code >= 400 else 400 if is_final else 502
        text = message if isinstance(message, str) else json.dumps(error)
        # OpenAI may name the wrong field only in `param`. OpenRouter passes on the provider's words in `metadata`.
        details = [code if isinstance(code, str) else None, fields.get("param"), fields.get("metadata")]
        return cls(status, text + "".join(f" ({detail})" for detail in details if detail), retry_after)

    def __str__(self) -> str:
        text = " ".join(self.text.split())
        return f"answered {self.status}: {text}" if self.status else f"did not answer: {text}"

    @property
    def is_overflow(self) -> bool:
        return self.status in (400, 413, 422) and bool(_OVERFLOW.search(self.text))

    @property
    def is_malformed_call(self) -> bool:
        return bool(_MALFORMED_CALL.search(self.text))

    @property
    def is_wrong_key(self) -> bool:
        return self.status in (401, 403) or bool(_WRONG_KEY.search(self.text))

    @property
    def is_out_of_credit(self) -> bool:
        return self.status == 402 or bool(_NO_CREDIT.search(self.text))

    @property
    def is_lasting(self) -> bool:
        """Whether every other episode would end the same way."""
        return self.status == 404 or self.is_wrong_key or self.is_out_of_credit

    @property
    def is_transient(self) -> bool:
        return not self.is_lasting and (not self.status or self.status >= 500 or self.status in (408, 409, 429))

    def wait_s(self, backoff_s: float) -> float:
        """Returns the wait that Retry-After asks for, in seconds or as a date, or `backoff_s` if it asks for none."""
        # HTTP allows only whole seconds, so urllib3 refuses a fraction.
        if re.fullmatch(r"[0-9]+\.[0-9]+", self.retry_after):
            return min(float(self.retry_after), _LONGEST_WAIT_S)
        try:
            return Retry(retry_after_max=_LONGEST_WAIT_S).parse_retry_after(self.retry_after)
        except InvalidHeader:
            return backoff_s
