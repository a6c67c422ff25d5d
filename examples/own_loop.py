"""An agent with its own loop, on the Python API, live or offline: python examples/own_loop.py SCENARIO OUT

In place of a model, it looks around once, and blames the last service that the page names.
"""

import re
import sys

from kubedrill.api import Usage, open_episode

scenario, out = sys.argv[1:]
with open_episode(scenario, out=out, agent="own-loop", progress=print) as episode:
    print(episode.shell("kubectl get pods" if episode.mode == "live" else "ls snapshot"))
    namespace = re.findall(r"namespace `(.+?)`", episode.task)[0]
    failing = re.findall(r"(\S+) answers with errors", episode.task)[-1:]
    episode.note("assistant", f"I blame {failing}.")
    answer = {"contributing_factors": [{"name": f"{namespace}/Deployment/{name}"} for name in failing]}
    result = episode.submit(answer, usage=Usage(turns=1))

print("solved" if result.solved else "not solved", episode.folder)
