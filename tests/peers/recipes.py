"""Prepares the images in examples/, and scripts the models that their programs call."""

import json
import re
import shutil
import subprocess
import sys

from kubedrill.assets import ROOT

_PROGRAMS = {"coding-agent": "@openai/codex-linux-*/vendor/*", "claude-code": "@anthropic-ai/claude-code-linux-*64"}


def recipe(name, scratch):
    """Returns a folder to build. The first stage is done here, since an engine may have no route to a registry."""
    folder = shutil.copytree(ROOT / "examples" / name, scratch / name)
    dockerfile = (folder / "Dockerfile").read_text()
    (package,) = re.findall(r"@\S+@[\d.]+|\S+==[\d.]+", dockerfile)
    if name in _PROGRAMS:
        subprocess.run(["npm", "install", "--prefix", scratch / "cli", package], check=True, timeout=600)
        (program,) = scratch.glob(f"cli/node_modules/{_PROGRAMS[name]}")
        program.rename(folder / "program")
    else:
        install = [sys.executable, "-m", "uv", "pip", "install", "--python-version=3.13"]
        subprocess.run([*install, f"--target={folder / 'program'}", package], check=True, timeout=600)
    last_stage = re.sub(r"--from=packages \S+", "program", dockerfile[dockerfile.rindex("FROM ") :])
    (folder / "Dockerfile").write_text(f"ARG WORKBENCH\n{last_stage}")
    return folder


def _streamed(*events):
    body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return 200, body.encode(), {"Content-Type": "text/event-stream"}


def responses_reply(command=None):
    """A reply of OpenAI's Responses API that runs a command, or else ends."""
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "That was it."}]}
    if command:
        arguments = json.dumps({"cmd": command, "yield_time_ms": 30_000})
        item = {"type": "function_call", "call_id": "1", "name": "exec_command", "arguments": arguments}
    usage = {"input_tokens": 100, "output_tokens": 7, "total_tokens": 107}
    return _streamed(
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "reply", "usage": usage}},
    )


def messages_reply(command=None):
    """The same in Anthropic's Messages API."""
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "That was it."}
    if command:
        block = {"type": "tool_use", "id": "toolu_1", "name": "Bash", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps({"command": command})}
    message = {"id": f"msg_{bool(command)}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    stop = {"stop_reason": "tool_use" if command else "end_turn"}
    return _streamed(
        {"type": "message_start", "message": message | {"usage": {"input_tokens": 100, "output_tokens": 0}}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": {"output_tokens": 7}},
        {"type": "message_stop"},
    )


def chat_reply(text=None, **calls):
    """A chat completion with this text, or with a call of each of these tools."""
    made = [
        {"id": name, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        for name, arguments in calls.items()
    ]
    message = {"role": "assistant", "content": text} | ({"tool_calls": made} if made else {})
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if made else "stop"}
    usage = {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}
    return 200, {"id": "reply", "object": "chat.completion", "model": "scripted", "choices": [choice], "usage": usage}
