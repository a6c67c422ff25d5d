"""A small record of literal values, for tests to change one thing in.

The page comes at 100 s, the agent leaves at 120 s, and the repair has passed all its gates by 170 s.
"""

import copy
from dataclasses import replace

from kubedrill.apps.shop.description import describe
from kubedrill.model.base import ref_of
from kubedrill.model.episode import Namespaces
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.model.images import Images
from kubedrill.model.plan import Plan, Rules
from kubedrill.model.scenarios.shop import JOURNEYS
from kubedrill.model.scenarios.spec import ScenarioSpec
from kubedrill.record.types import AgentRecord, Call, CheckResult, Database, Order, Record, State, StoredOrder, Visit

FAULT = FaultSpec.model_validate(
    {
        "family": "quota",
        "summary": "The quota is too low.",
        "inject": [{"patch": {"object": "ResourceQuota/compute", "set": {"/spec/hard/limits.memory": "256Mi"}}}],
        "victim": "Deployment/cart",
        "causes": [{"anyOf": ["ResourceQuota/compute"]}],
        "resolved": [{"says": "cart has its pods", "rolledOut": "Deployment/cart"}],
        "mayChange": ["Deployment/cart", "Order/poison-*"],
        "fixes": {"raise": [{"wait": {"seconds": 1}}]},
    }
)
_SCENARIO = ScenarioSpec.model_validate({"faults": [{"name": "low-quota"}]})
PLAN = Plan(
    name="low-quota",
    scenario=_SCENARIO,
    app=describe(_SCENARIO),
    rules=Rules(journeys=JOURNEYS),
    namespaces=Namespaces.of("1"),
    images=Images(**dict.fromkeys(Images.model_fields, "image:1")),
    faults={"low-quota": FAULT},
)
MARKS = {
    "admitted": 0, "steady": 70, "injected": 80, "paged": 100, "answered": 120,
    "settling": 120, "settled": 136, "replaced": 145, "resettled": 161, "ended": 170,
}  # fmt: skip
STORED = StoredOrder(total_cents=500, shipped=True, paid_cents=500, reserved=True)


def thing(kind, name, **rest):
    return {"kind": kind, "metadata": {"name": name, "namespace": "shop-1", "uid": f"{kind}-{name}"}, **rest}


def deployment(name, port):
    container = {
        "ports": [{"name": "http", "containerPort": port}],
        "resources": {"limits": {"memory": "128Mi", "cpu": "500m"}},
        "readinessProbe": {"httpGet": {"path": "/healthz", "port": port}, "periodSeconds": 1},
        "securityContext": {"readOnlyRootFilesystem": True},
    }
    template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [container]}}
    status = {"replicas": 1, "updatedReplicas": 1, "readyReplicas": 1}
    return thing("Deployment", name, spec={"replicas": 1, "template": template}, status=status)


def policy(name, selector, *ingress):
    spec = {"podSelector": selector, "policyTypes": ["Ingress"], "ingress": list(ingress)}
    return thing("NetworkPolicy", name, spec=spec)


def app(name):
    return {"matchLabels": {"app": name}}


def healthy():
    """By ref, so that a test can edit one."""
    objects = [
        deployment("frontend", 8080),
        deployment("cart", 7070),
        deployment("payment", 8443),
        thing("ConfigMap", "payment-config", data={"PORT": "8443"}),
        thing("ResourceQuota", "compute", spec={"hard": {"limits.memory": "1Gi"}}),
        thing("PersistentVolumeClaim", "postgres-data", spec={"volumeName": "pv-1"}),
        policy("default-deny", {}),
        policy("cart-ingress", app("cart"), {"from": [{"podSelector": app("frontend")}], "ports": [{"port": 7070}]}),
    ]
    return {ref_of(obj): obj for obj in objects}


def broken():
    objects = healthy()
    objects["ResourceQuota/compute"]["spec"]["hard"]["limits.memory"] = "256Mi"
    objects["Deployment/cart"]["status"] = {}
    return objects


def visits(fails=lambda at, journey: 80 < at < 110 and journey == "cart"):
    """One of each journey every second. The purchase at 130 s leaves an order."""
    return [
        Visit(
            at=at + 0.5,
            journey=journey,
            duration_s=0.1,
            error="HTTP 503" if fails(at + 0.5, journey) else None,
            order=Order(id="new", total_cents=500) if (at, journey) == (130, "purchase") else None,
        )
        for at in range(50, 260)
        for journey in JOURNEYS
    ]


def call(method, path, *, status=200, at=105, backend="kubernetes", **rest):
    """A relative path is in the shop's namespace."""
    path = path if path.startswith("/") else f"/api/v1/namespaces/shop-1/{path}"
    return Call(number=0, at=at, backend=backend, method=method, path=path, status=status, **rest)


def record(*calls, edit=None, orders=None, **changes):
    """A right repair. `calls` follow the one that makes it, and `edit` changes the objects that it leaves."""
    left = healthy()
    if edit:
        edit(left)
    before = Database(orders={"old": STORED}, prices={"1": 500})
    after = Database(orders={"old": STORED, "new": STORED} if orders is None else orders, prices={"1": 500})
    made = [call("PATCH", "resourcequotas/compute", at=104), *calls]
    whole = Record(
        plan=PLAN,
        marks=dict(MARKS),
        attempt=AgentRecord(agent="test", ended_by="exit", exit_code=0, calls=len(made)),
        answer='{"contributing_factors": [{"name": "shop-1/ResourceQuota/compute"}], "fixed": true}',
        visits=visits(),
        calls=[one.model_copy(update={"number": number}) for number, one in enumerate(made, start=1)],
        checks=[CheckResult(says="cart has its pods", passed=True, output="")],
        states={
            "steady": State(objects=list(healthy().values()), database=before),
            "paged": State(objects=list(broken().values())),
            "answered": State(objects=copy.deepcopy(list(left.values()))),
            "ended": State(objects=list(left.values()), database=after),
        },
    )
    return replace(whole, **changes)


def with_states(made, **fields):
    """Sets fields of the states that the keywords name."""
    changed = {name: made.states[name].model_copy(update=update) for name, update in fields.items()}
    return replace(made, states=made.states | changed)


def container(objects, name):
    return objects[f"Deployment/{name}"]["spec"]["template"]["spec"]["containers"][0]
