"""An agent that runs as a service, and stores the telemetry itself: python examples/service.py 8000

kubedrill run missing-image --agent service:http://127.0.0.1:8000 --out out/service \\
    --otlp-endpoint http://127.0.0.1:8000 --remote-write http://127.0.0.1:8000/write

It knows one thing: an image that cannot be pulled is rolled back. Offline it blames nothing.
"""

import json
import ssl
import sys
import threading
from base64 import b64decode
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

import yaml

Json = Any
ALERT_WAIT_S = 15

episodes: dict[str, Json] = {}
received: Counter[str] = Counter()


def fetch(request: Request, trust: ssl.SSLContext | None = None) -> bytes:
    """Sends a request without any proxy, since the episode's addresses are on this machine."""
    with build_opener(ProxyHandler({}), HTTPSHandler(context=trust)).open(request, timeout=30) as reply:
        return bytes(reply.read())


def kubernetes(episode: Json, path: str, patch: Json = None) -> Json:
    config = yaml.safe_load(episode["kubeconfig"])
    cluster, token = config["clusters"][0]["cluster"], config["users"][0]["user"]["token"]
    trust = ssl.create_default_context(cadata=b64decode(cluster["certificate-authority-data"]).decode())
    # Each episode has its own certificate authority, which signs one certificate, for the name "gateway".
    trust.check_hostname = False
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json-patch+json"}
    body, method = (json.dumps(patch).encode(), "PATCH") if patch else (None, "GET")
    url = cluster["server"] + path.format(namespace=episode["namespace"])
    return json.loads(fetch(Request(url, body, headers, method=method), trust))


def roll_back(episode: Json) -> list[str]:
    """Rolls back each Deployment whose image cannot be pulled, and returns their names."""
    pods = kubernetes(episode, "/api/v1/namespaces/{namespace}/pods")["items"]
    stuck = {pod["metadata"]["labels"]["app"] for pod in pods if "ImagePull" in json.dumps(pod["status"])}
    apps = "/apis/apps/v1/namespaces/{namespace}"
    for app in stuck:
        history = kubernetes(episode, f"{apps}/replicasets?labelSelector=app%3D{app}")["items"]
        history.sort(key=lambda one: int(one["metadata"]["annotations"]["deployment.kubernetes.io/revision"]))
        image = history[-2]["spec"]["template"]["spec"]["containers"][0]["image"]
        patch = [{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": image}]
        kubernetes(episode, f"{apps}/deployments/{app}", patch)
    return [f"{episode['namespace']}/Deployment/{app}" for app in stuck]


def respond(episode_id: str) -> None:
    if not (episode := episodes.pop(episode_id, None)):
        return
    causes = roll_back(episode) if episode["mode"] == "live" else []
    answer = {"contributing_factors": [{"name": name} for name in causes], "fixed": bool(causes)}
    headers = {"Authorization": f"Bearer {episode['token']}"}
    fetch(Request(f"{episode['reply_url']}/agent_output.json", json.dumps(answer).encode(), headers))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        received[self.path] += 1
        if self.path == "/episodes":
            episode = json.loads(body)
            episodes[episode["id"]] = episode
            # Work starts with the first alert. A ticket, a complaint or an offline task may bring none.
            threading.Timer(ALERT_WAIT_S if episode["mode"] == "live" else 0, respond, [episode["id"]]).start()
        elif self.path == "/alerts":
            threading.Thread(target=respond, args=[self.headers["X-Episode"]]).start()
        elif self.path.endswith("/end"):
            print(json.dumps({"ended": json.loads(body), "received": received}), flush=True)
        self.send_response(200)
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Logs nothing, since the telemetry's requests would fill the screen."""


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
