"""An agent that runs as a program on your machine, live or offline. It blames the last service that the page names.

kubedrill run sample --agent "host:python examples/host_agent.py" --out out/host
"""

import json
import re
from pathlib import Path

task = Path("task.md").read_text("utf-8")
namespace = re.findall(r"namespace `(.+?)`", task)[0]
failing = re.findall(r"(\S+) answers with errors", task)[-1:]
print("blaming", failing)

factors = [{"name": f"{namespace}/Deployment/{name}", "reasoning": "It answers with errors."} for name in failing]
Path("agent_output.json").write_text(json.dumps({"contributing_factors": factors}))
# This file is optional, as is transcript.jsonl.
Path("usage.json").write_text(json.dumps({"turns": 1, "input_tokens": 0, "output_tokens": 0}))
