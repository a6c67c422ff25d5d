"""Stand-ins for the providers' APIs. Each plays a script, and refuses what its provider is known to refuse."""

import hashlib
import json
from dataclasses import dataclass
from urllib.parse import urlsplit

KEY = "sk-very-secret"


@dataclass(frozen=True)
class Turn:
    """One reply of the model, in no API's terms. Each call is a tool's name and its arguments as text."""

    text: str = ""
    calls: tuple[tuple[str, str], ...] = ()
    is_cut_off: bool = False


def runs(*commands):
    return Turn(calls=tuple(("run_shell", json.dumps({"command": command})) for command in commands))


FINISH = Turn("Done.", (("finish", '{"reason": "done"}'),))
THOUGHT = "Let me think."
TOO_LONG = object()
"""In a script, this stands for the provider's own refusal of a request that does not fit."""


class RefusalError(Exception):
    pass


def require(condition, message, status=400, **fields):
    if not condition:
        raise RefusalError(status, message, fields)


def sign(*parts):
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


class Provider:
    """A script holds Turns, and raw answers as `scripted_server` takes them. Its last entry is repeated.

    Every reply takes 100 tokens in and gives 30 out. Where the API tells, 60 were cached and 20 were reasoning.
    """

    model: str
    base = "/v1"
    api = "chat"
    wrong_key = 401, "Incorrect API key provided"

    def __init__(self, *script, trial=None):
        """`trial` is the script for the requests that `run` sends before its first episode."""
        self._script, self._trial = list(script), list(trial or [runs("echo 97")])
        self.bodies, self.refused, self._made = [], [], 0

    def __call__(self, request):
        try:
            sent = request.headers.get("X-Api-Key") or request.headers.get("Authorization", "").removeprefix("Bearer ")
            require(sent == KEY, f"{self.wrong_key[1]}: {sent}", self.wrong_key[0])
            path = urlsplit(request.path).path.removeprefix(self.base)
            if path.startswith("/models"):
                return 200, self.listing()
            require(path in self.paths, "Not Found", 404)
            require(request.json["model"] == self.model, f"The model `{request.json['model']}` does not exist.", 404)
            is_trial = b"smallest prime" in request.body
            if not is_trial:
                self.bodies.append(request.json)
            check, reply = self.paths[path]
            check(request.json)
            script = self._trial if is_trial else self._script
            turn = script.pop(0) if len(script) > 1 else script[0]
            require(turn is not TOO_LONG, self.too_long)
            return (200, reply(request.json, turn)) if isinstance(turn, Turn) else turn
        except RefusalError as refusal:
            status, message, fields = refusal.args
            self.refused.append(message)
            return status, self.error(status, message, fields)

    def new_id(self, prefix):
        self._made += 1
        return f"{prefix}_{self._made}"

    def listing(self):
        return {"object": "list", "data": [{"id": self.model, "object": "model", "owned_by": "system"}]}

    def error(self, status, message, fields):
        return {"error": {"message": message, "type": "invalid_request_error", "param": None, "code": None, **fields}}


class Chat(Provider):
    """Chat completions with no reasoning, as a plain gateway serves them."""

    model = "scripted"
    too_long = "This model's maximum context length is 128000 tokens. However, your messages resulted in 130000 tokens."

    @property
    def paths(self):
        return {"/chat/completions": (self.check_chat, self.completion)}

    def check_chat(self, body):
        require(
            "tools" in body or "tool_choice" not in body, "'tool_choice' is only allowed when 'tools' are specified"
        )
        waiting = []
        for message in body["messages"]:
            if message["role"] == "tool":
                require(message["tool_call_id"] in waiting, "A 'tool' message must answer a preceding 'tool_calls'")
                waiting.remove(message["tool_call_id"])
                continue
            require(not waiting, "An assistant message with 'tool_calls' must be followed by tool messages")
            require(message.get("content") or message.get("tool_calls"), "A message must have content or tool calls")
            waiting = [call["id"] for call in message.get("tool_calls", [])]
            require(all(waiting), "Invalid 'tool_calls[].id': empty string")

    def completion(self, body, turn):
        calls = [
            {"id": self.new_id("call"), "type": "function", "function": {"name": name, "arguments": arguments}}
            for name, arguments in turn.calls
        ]
        message = {"role": "assistant", "content": turn.text or None, "tool_calls": calls, "refusal": None}
        reason = "length" if turn.is_cut_off else "tool_calls" if calls else "stop"
        usage = {"prompt_tokens": 100, "completion_tokens": 30, "total_tokens": 130}
        return {"choices": [{"index": 0, "finish_reason": reason, "message": message}], "usage": usage}


class OpenAi(Chat):
    """A current model, which takes tools together with reasoning only through the Responses API."""

    model = "gpt-5.6"
    api = "responses"
    too_long = "Your input exceeds the context window of this model. Please adjust your input and try again."
    reasons = True

    @property
    def paths(self):
        return super().paths | {"/responses": (self.check_input, self.response)}

    def check_chat(self, body):
        require(
            body.get("reasoning_effort") == "none" or "tools" not in body,
            f"Function tools with reasoning_effort are not supported for {self.model} in /v1/chat/completions. "
            "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
        )
        super().check_chat(body)

    def check_input(self, body):
        require(self.reasons or not body.get("include"), "Encrypted content is not supported with this model.")
        require(self.reasons or "reasoning" not in body, "Unsupported parameter: 'reasoning.effort'")
        effort = body.get("reasoning", {}).get("effort", "medium")
        require(effort in ("none", "low", "medium", "high"), f"Invalid value: '{effort}'.", param="reasoning.effort")
        require(all("name" in tool for tool in body.get("tools", [])), "Missing required parameter: 'tools[0].name'.")
        items = body["input"]
        for before, item, after in zip([{}, *items], items, [*items[1:], {}], strict=False):
            require(None not in item.values(), "Unknown parameter: 'input[].status'.")
            if item.get("type") == "reasoning":
                gone = f"Item with id '{item['id']}' not found. Items are not persisted when `store` is set to false."
                require(item.get("encrypted_content") == sign(item["id"]), gone, 404)
                require("id" in after, f"Item '{item['id']}' was provided without its required following item.")
            elif "id" in item and self.reasons:
                require("id" in before, f"Item '{item['id']}' was provided without its required 'reasoning' item.")
        called, answered = (
            {item["call_id"] for item in items if item.get("type") == kind}
            for kind in ("function_call", "function_call_output")
        )
        require(called == answered, "No tool output found for function call.")

    def response(self, body, turn):
        output = []
        if self.reasons:
            id_ = self.new_id("rs")
            encrypted = sign(id_) if "reasoning.encrypted_content" in body.get("include", []) else None
            output += [{"type": "reasoning", "id": id_, "summary": [], "encrypted_content": encrypted, "status": None}]
        if turn.text:
            content = [{"type": "output_text", "text": turn.text, "annotations": []}]
            output += [{"type": "message", "id": self.new_id("msg"), "role": "assistant", "content": content}]
        for name, arguments in turn.calls:
            ids = {"id": self.new_id("fc"), "call_id": self.new_id("call")}
            output += [{"type": "function_call", **ids, "name": name, "arguments": arguments, "status": "completed"}]
        return {
            "status": "incomplete" if turn.is_cut_off else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if turn.is_cut_off else None,
            "error": None,
            "output": output,
            "reasoning": body.get("reasoning", {"effort": "medium" if self.reasons else None}),
            "usage": {
                "input_tokens": 100,
                "input_tokens_details": {"cached_tokens": 60},
                "output_tokens": 30,
                "output_tokens_details": {"reasoning_tokens": 20 if self.reasons else 0},
            },
        }


class OlderOpenAi(OpenAi):
    model, reasons = "gpt-4o", False


class Gemini(Chat):
    """Gemini 3 through Google's OpenAI-compatible API. The first call of each reply carries a thought signature."""

    model = "gemini-3-pro"
    base = "/v1beta/openai"
    wrong_key = 400, "Please pass a valid API key"
    too_long = "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."

    def check_chat(self, body):
        super().check_chat(body)
        for first in (message["tool_calls"][0] for message in body["messages"] if message.get("tool_calls")):
            signature = first.get("extra_content", {}).get("google", {}).get("thought_signature")
            require(signature, "Function call is missing a thought_signature in functionCall parts.")
            require(signature == sign(first["id"]), "Corrupted thought signature.")

    def completion(self, body, turn):
        completion = super().completion(body, turn)
        for first in completion["choices"][0]["message"]["tool_calls"][:1]:
            first["extra_content"] = {"google": {"thought_signature": sign(first["id"])}}
        # Thinking is in the total alone.
        usage = {"completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 60}}
        return completion | {"usage": completion["usage"] | usage}

    def error(self, status, message, fields):
        return [{"error": {"code": status, "message": message, "status": "INVALID_ARGUMENT"}}]


class Vllm(Chat):
    model = "Qwen/Qwen3-32B"
    too_long = "This model's maximum context length is 131072 tokens. However, you requested 16384 output tokens."

    def __init__(self, *script, window=131072, parses_tools=True, thought=THOUGHT, **options):
        super().__init__(*script, **options)
        self._window, self._parses_tools, self._thought = window, parses_tools, thought

    def listing(self):
        return {"object": "list", "data": [{"id": self.model, "owned_by": "vllm", "max_model_len": self._window}]}

    def check_chat(self, body):
        super().check_chat(body)
        unparsed = '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'
        require(self._parses_tools or "tools" not in body, unparsed)
        too_large = (
            f"'max_completion_tokens' is too large. This model's maximum context length is {self._window} tokens"
        )
        require(body["max_completion_tokens"] + 100 <= self._window, too_large)
        for call in (call for message in body["messages"] for call in message.get("tool_calls", [])):
            try:
                json.loads(call["function"]["arguments"])
            except ValueError as error:
                require(False, str(error))

    def completion(self, body, turn):
        completion = super().completion(body, turn)
        completion["choices"][0]["message"]["reasoning"] = self._thought
        return completion | {"usage": completion["usage"] | {"prompt_tokens_details": None}}

    def error(self, status, message, fields):
        return {"error": {"message": message, "type": "BadRequestError", "param": None, "code": status}}


class Anthropic(Chat):
    """The Messages API, and the OpenAI-compatible one, which ignores `reasoning_effort` and shows no thinking.

    A thinking block's signature covers the system prompt, the tools and all messages before it.
    """

    model = "claude-opus-5"
    api = "messages"
    wrong_key = 401, "invalid x-api-key"
    too_long = "prompt is too long: 210000 tokens > 200000 maximum"
    thinking_types = ("adaptive", "disabled")

    def __init__(self, *script, **options):
        super().__init__(*script, **options)
        self._cached = set()

    @property
    def paths(self):
        return super().paths | {"/messages": (self.check_messages, self.message)}

    def listing(self):
        return {"type": "model", "id": self.model, "max_input_tokens": 200000}

    def check_messages(self, body):
        thinking, messages = body.get("thinking", {}), body["messages"]
        if (kind := thinking.get("type", "disabled")) not in self.thinking_types:
            require(kind == "adaptive", '"thinking.type.enabled" is not supported. Use "thinking.type.adaptive".')
            require(False, "adaptive thinking is not supported on this model")
        budget = thinking.get("budget_tokens", 1024)
        require(budget >= 1024, "thinking.enabled.budget_tokens: Input should be greater than or equal to 1024")
        require(kind != "enabled" or budget < body["max_tokens"], "`max_tokens` must be greater than `budget_tokens`")
        require(all("input_schema" in tool for tool in body["tools"]), "tools.0.custom.input_schema: Field required")
        require(json.dumps(body).count('"cache_control"') <= 4, "A maximum of 4 blocks with cache_control")
        require(messages[-1]["role"] == "user", "This model does not support assistant message prefill.")
        waiting = set()
        for number, message in enumerate(messages):
            blocks = message["content"]
            require(message["role"] in ("user", "assistant"), f'Unexpected role "{message["role"]}".')
            require(blocks, "all messages must have non-empty content")
            require(all(block.get("text", "x").strip() for block in blocks), "text content blocks must be non-empty")
            require(blocks[-1]["type"] != "thinking", "The final block in an assistant message cannot be `thinking`.")
            results = {block.get("tool_use_id") for block in blocks[: len(waiting)]}
            require(results == waiting, "`tool_use` ids were found without `tool_result` blocks immediately after")
            waiting = {block["id"] for block in blocks if block["type"] == "tool_use"}
            if waiting and kind != "disabled":
                require(blocks[0]["type"] == "thinking", "Expected `thinking` or `redacted_thinking`")
            for block in (block for block in blocks if block["type"] == "thinking"):
                expected = sign(self._prefixes(body, number)[-1], block["thinking"])
                require(block["signature"] == expected, "Invalid `signature` in `thinking` block")

    def message(self, body, turn):
        prefixes, content = self._prefixes(body), []
        if thinks := body.get("thinking", {}).get("type", "disabled") != "disabled":
            content += [{"type": "thinking", "thinking": THOUGHT, "signature": sign(prefixes[-1], THOUGHT)}]
        content += [{"type": "text", "text": turn.text}] if turn.text else []
        for name, arguments in turn.calls:
            content += [{"type": "tool_use", "id": self.new_id("toolu"), "name": name, "input": json.loads(arguments)}]
        blocks = [block for message in body["messages"] for block in message["content"]]
        marks = [number for number, block in enumerate(blocks) if "cache_control" in block]
        # The cache is searched no further than 20 blocks back from each mark.
        read = 60 if any(self._cached & set(prefixes[max(0, mark - 19) : mark + 1]) for mark in marks) else 0
        self._cached |= {prefixes[mark] for mark in marks}
        written = 95 - read if marks else 0
        return {
            "type": "message",
            "role": "assistant",
            "content": content,
            "stop_reason": "max_tokens" if turn.is_cut_off else "tool_use" if turn.calls else "end_turn",
            "usage": {
                "input_tokens": 100 - read - written,
                "cache_read_input_tokens": read,
                "cache_creation_input_tokens": written,
                "output_tokens": 30,
                "output_tokens_details": {"thinking_tokens": 20 if thinks else 0},
            },
        }

    def error(self, status, message, fields):
        return {"type": "error", "error": {"type": "invalid_request_error", "message": message}}

    @staticmethod
    def _prefixes(body, messages=None):
        """Returns a digest of the prompt up to each of its blocks. Marks for the cache are no part of it."""
        digests = [sign(body["system"], body["tools"])]
        for message in body["messages"][:messages]:
            for block in message["content"]:
                digests.append(sign(digests[-1], message["role"], block | {"cache_control": None}))
        return digests[1:]


class OlderAnthropic(Anthropic):
    model, thinking_types = "claude-haiku-4-5", ("enabled", "disabled")
