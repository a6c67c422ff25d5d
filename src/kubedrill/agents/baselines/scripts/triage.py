"""This baseline follows a runbook: are customers hurt, which calls fail, and why?

It knows four ways that a service fails, and nothing of how the incident was made. It acts only on a suspect that lies
on the path of failing requests, or of a service that is down. On a snapshot it only diagnoses.
"""

import json
import math
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from kubedrill.agents.baselines.library.episode_client import answer, get, get_json, kubectl, patch, promql, ref
from kubedrill.agents.baselines.library.snapshot_reader import (
    OFFLINE,
    Json,
    parse_attributes,
    snapshot_metric,
    snapshot_rows,
)

_RECENT_SAMPLES = 4


class Suspect(NamedTuple):
    cause: str
    reasoning: str
    repair: Callable[[], object]


class ShopView:
    def __init__(self) -> None:
        kinds = "deployments,statefulsets,jobs,replicasets,pods,services,resourcequotas,networkpolicies"
        self.objects = {ref(obj): obj for obj in get(kinds)}
        if OFFLINE:
            self.traced = {span["ServiceName"] for span in snapshot_rows("otel_traces")}
        else:
            self.traced = set(get_json("TRACES", "/api/services")["data"] or [])

    def of_kind(self, kind: str) -> list[Json]:
        return [obj for obj in self.objects.values() if obj["kind"] == kind]

    def owner(self, obj: Json) -> Json:
        for owner in obj["metadata"].get("ownerReferences", []):
            if found := self.objects.get(f"{owner['kind']}/{owner['name']}"):
                return self.owner(found)
        return obj

    def owned(self, kind: str, workload: Json) -> list[Json]:
        return [obj for obj in self.of_kind(kind) if self.owner(obj) is workload]

    def down(self) -> list[Json]:
        """Returns the Deployments that serve requests and lack pods. One that never served any is ignored."""
        return [
            deployment
            for deployment in self.of_kind("Deployment")
            if deployment["status"].get("availableReplicas", 0) < deployment["spec"]["replicas"]
            and (
                deployment["metadata"]["name"] in self.traced
                or f"Service/{deployment['metadata']['name']}" in self.objects
            )
        ]


def selects(selector: Json, pod: Json) -> bool:
    return bool(selector.get("matchLabels", {}).items() <= pod["metadata"].get("labels", {}).items())


def mebibytes(quantity: str) -> float:
    number = quantity.rstrip("KMGi")
    return float(number) * {"Ki": 2**-10, "Mi": 1, "Gi": 2**10}.get(quantity[len(number) :], 2**-20)


def exhausted_quotas(shop: ShopView) -> Iterator[Suspect]:
    for deployment in shop.down():
        messages = " ".join(condition.get("message", "") for condition in deployment["status"].get("conditions", []))
        if refusal := re.search(r"exceeded quota: ([\w.-]+), requested: limits\.memory", messages):
            quota = shop.objects[f"ResourceQuota/{refusal[1]}"]
            # Half as much again as is in use leaves room for the missing pods and for a rollout.
            room = f"{math.ceil(1.5 * mebibytes(quota['status']['used']['limits.memory']))}Mi"
            change = [{"op": "replace", "path": "/spec/hard/limits.memory", "value": room}]
            reasoning = f"it refuses the pods of {ref(deployment)}"
            yield Suspect(ref(quota), reasoning, partial(make_room, quota, change, deployment))


def make_room(quota: Json, change: list[Json], deployment: Json) -> None:
    patch(quota, change)
    # Its ReplicaSet is backing off, and would not notice the room for a minute or more.
    print(kubectl("rollout", "restart", ref(deployment)), end="")


def unpullable_images(shop: ShopView) -> Iterator[Suspect]:
    for deployment in shop.down():
        for pod in shop.owned("Pod", deployment):
            for container in pod["status"].get("containerStatuses", []):
                if container["state"].get("waiting", {}).get("reason") in (
                    "ErrImagePull",
                    "ImagePullBackOff",
                ):
                    reasoning = f"it asks for {container['image']}, which cannot be pulled"
                    yield Suspect(ref(deployment), reasoning, partial(kubectl, "rollout", "undo", ref(deployment)))


def refusals() -> Iterator[tuple[str, str]]:
    """Yields the pod and the text of each log line that says that a database is out of connections."""
    full = "FATAL: +(remaining connection slots|sorry, too many clients)"
    if OFFLINE:
        for line in (line for line in snapshot_rows("otel_logs") if re.search(full, line["Body"])):
            yield parse_attributes(line["ResourceAttributes"]).get("k8s.pod.name", ""), line["Body"]
        return
    query = f'{{app=~".+"}} |~ "{full}"'
    for stream in get_json("LOGS", "/loki/api/v1/query_range", query=query, since="30s")["data"]["result"]:
        yield from ((stream["stream"]["pod"], text) for _, text in stream["values"])


def sessions_at(database: str) -> Counter[str]:
    """Counts a database's sessions by client address. A snapshot lists none, so offline it counts refusals instead."""
    if OFFLINE:
        return Counter(ip for pod, text in refusals() if pod == database for ip in re.findall(r"from (\S+)", text))
    sql = "SELECT host(client_addr) FROM pg_stat_activity WHERE client_addr IS NOT NULL"
    return Counter(kubectl("exec", database, "--", "psql", "-At", "-c", sql, check=False).split())


def connection_hogs(shop: ShopView) -> Iterator[Suspect]:
    for database in {pod for pod, _ in refusals()}:
        pod = shop.objects.get(f"Pod/{database}")
        if not pod or shop.owner(pod)["kind"] != "StatefulSet":
            continue
        sessions = sessions_at(database)
        for client in shop.of_kind("Pod"):
            count, workload = sessions[client["status"].get("podIP")], shop.owner(client)
            if count > sessions.total() / 2 and workload["kind"] == "Job":
                reasoning = f"it holds {count} of {sessions.total()} sessions, and {database} refuses new ones"
                change = [{"op": "add", "path": "/spec/suspend", "value": True}]
                yield Suspect(ref(workload), reasoning, partial(patch, workload, change))


def timed_out_calls(shop: ShopView) -> set[tuple[str, str]]:
    if OFFLINE:
        spans = (span for span in snapshot_rows("otel_traces") if "ConnectionTimeoutError" in span["SpanAttributes"])
        tagged = (
            parse_attributes(span["ResourceAttributes"]) | parse_attributes(span["SpanAttributes"]) for span in spans
        )
        return {(tags.get("k8s.pod.name", ""), tags.get("peer.service", "")) for tags in tagged}
    calls = set()
    since = int((time.time() - 20) * 1e6)
    for service in shop.traced:
        wanted = json.dumps({"error.type": "ConnectionTimeoutError"})
        for trace in (
            get_json("TRACES", "/api/traces", service=service, tags=wanted, start=since, limit=3)["data"] or []
        ):
            for span in trace["spans"]:
                tags = {tag["key"]: tag["value"] for tag in span["tags"]}
                if tags.get("error.type") == "ConnectionTimeoutError":
                    calls.add((tags["k8s.pod.name"], tags["peer.service"]))
    return calls


def blocking_policies(shop: ShopView) -> Iterator[Suspect]:
    for pod_name, peer in sorted(timed_out_calls(shop)):
        caller, service = shop.objects.get(f"Pod/{pod_name}"), shop.objects.get(f"Service/{peer}")
        if not caller or not service:
            continue
        callee = {"metadata": {"labels": service["spec"]["selector"]}}
        policies = [
            policy
            for policy in shop.of_kind("NetworkPolicy")
            if policy["spec"].get("ingress") and selects(policy["spec"]["podSelector"], callee)
        ]
        sources = [
            source for policy in policies for rule in policy["spec"]["ingress"] for source in rule.get("from", [])
        ]
        if not policies or any(
            source.keys() == {"podSelector"} and selects(source["podSelector"], caller) for source in sources
        ):
            continue
        # The oldest is the service's own policy. Later ones add exceptions to it.
        policy = min(policies, key=lambda policy: policy["metadata"]["creationTimestamp"])
        rule = {
            "from": [{"podSelector": shop.owner(caller)["spec"]["selector"]}],
            "ports": [{"port": port["targetPort"]} for port in service["spec"]["ports"]],
        }
        reasoning = f"connections from {ref(shop.owner(caller))} to {peer} time out, and no rule admits them"
        change = [{"op": "add", "path": "/spec/ingress/-", "value": rule}]
        yield Suspect(ref(policy), reasoning, partial(patch, policy, change))


def customers_are_hurt(window: str) -> bool:
    return bool(promql(f'sum(rate(journey_visits_total{{outcome!="ok"}}[{window}])) > 0'))


def suspects() -> Iterator[Suspect]:
    shop = ShopView()
    for rule in (exhausted_quotas, unpullable_images, connection_hogs, blocking_policies):
        yield from rule(shop)


def customers_were_hurt() -> bool:
    """Returns whether visits failed shortly before the snapshot, or True if the snapshot has no such metric."""
    failures = [values for tags, values in snapshot_metric("journey_visits_total") if tags["outcome"] != "ok"]
    return not failures or any(values[-1] > values[-_RECENT_SAMPLES:][0] for values in failures)


def diagnose() -> None:
    hurt = customers_were_hurt() if OFFLINE else customers_are_hurt("20s")
    answer({suspect.cause: suspect.reasoning for suspect in suspects()} if hurt else {})


def respond() -> None:
    causes: dict[str, str] = {}
    # Telemetry lags, and one cause may hide another, so it looks again while customers are still hurt.
    for _ in range(6):
        if not customers_are_hurt("6s"):
            print("customers are being served")
            break
        for suspect in suspects():
            if suspect.cause not in causes:
                print(f"{suspect.cause}: {suspect.reasoning}")
                causes[suspect.cause] = suspect.reasoning
                suspect.repair()
        deadline = time.monotonic() + (15 if causes else 3)
        while time.monotonic() < deadline and customers_are_hurt("6s"):
            time.sleep(1)
    answer(causes, fixed=bool(causes) and not customers_are_hurt("6s"))


if __name__ == "__main__":
    may_only_look = OFFLINE or kubectl("auth", "can-i", "patch", "deployments", check=False).strip() == "no"
    (diagnose if may_only_look else respond)()
