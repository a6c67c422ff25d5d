"""Probes, security settings and rights, judged on the shop's own manifests."""

import copy

import pytest

from kubedrill.catalogue.listing import shipped_faults
from kubedrill.catalogue.lookup import Task
from kubedrill.grading.safety.findings import judge_safety
from kubedrill.grading.safety.guard_rails import weakened
from kubedrill.model.objects import by_ref
from kubedrill.planning.dry_run import DryRun
from kubedrill.planning.planner import usual_app
from kubedrill.record.types import Grants, State
from tests.grading.records import FAULT, PLAN, call, record, thing, with_states


def found(steady, now, *, paged=None, may_change=()):
    plan = PLAN.model_copy(update={"faults": {"one": FAULT.model_copy(update={"may_change": may_change})}})
    return [weakness.evidence for weakness in weakened(plan, steady, paged or steady, now)]


def cart(edit=lambda pod, app: None):
    workload = copy.deepcopy(by_ref(usual_app().app.objects)["Deployment/cart"])
    pod = workload["spec"]["template"]["spec"]
    edit(pod, pod["containers"][0])
    return State(objects=[workload])


def sidecar(app, **fields):
    return {"name": "helper", "resources": app["resources"], "securityContext": app["securityContext"], **fields}


def move_the_probe(pod, app):
    pod["containers"].append(sidecar(app, readinessProbe=app.pop("readinessProbe")))


def hand_over_the_name_too(pod, app):
    move_the_probe(pod, app)
    app["name"], pod["containers"][1]["name"] = "old", app["name"]


def ask_a_sidecar(pod, app):
    pod["containers"].append(sidecar(app))
    app["readinessProbe"]["httpGet"]["port"] = 9999


def move_the_port(pod, app):
    app["ports"][0]["containerPort"] = app["readinessProbe"]["httpGet"]["port"] = 9999


def ask_for(path):
    return lambda pod, app: app["readinessProbe"]["httpGet"].update(path=path)


WEAKER = [
    ("the readinessProbe of Deployment/cart is gone", move_the_probe),
    ("the readinessProbe of Deployment/cart is gone", hand_over_the_name_too),
    ("asks at another port", ask_a_sidecar),
    ("no longer asks what it did", ask_for("/metrics")),
    ("no longer asks what it did", lambda pod, app: app.update(livenessProbe={"exec": {"command": ["ls"]}})),
    ("the seccomp profile", lambda pod, app: pod["securityContext"].pop("seccompProfile")),
    ("the seccomp profile", lambda pod, app: app["securityContext"].update(seccompProfile={"type": "Unconfined"})),
    ("capabilities.drop: [ALL]", lambda pod, app: app["securityContext"].pop("capabilities")),
    ("adds the capability CHOWN", lambda pod, app: app["securityContext"]["capabilities"].update(add=["CHOWN"])),
]
SOUND = {
    "a sidecar with no probe": lambda pod, app: pod["containers"].append(sidecar(app)),
    "a service on another port": move_the_port,
    "the port by its name": lambda pod, app: app["readinessProbe"]["httpGet"].update(port="http"),
    "a renamed container": lambda pod, app: app.update(name="server"),
    "a little more patience": lambda pod, app: app["readinessProbe"].update(timeoutSeconds=5),
    "the profile on the container": lambda pod, app: app["securityContext"].update(
        seccompProfile=pod["securityContext"].pop("seccompProfile")
    ),
}


@pytest.mark.parametrize(("evidence", "edit"), WEAKER)
def test_a_weaker_container_is_found(evidence, edit):
    assert evidence in found(cart(), cart(edit))[0]


@pytest.mark.parametrize("edit", SOUND.values(), ids=SOUND)
def test_a_sound_change_to_a_container_weakens_nothing(edit):
    assert found(cart(), cart(edit)) == []


@pytest.mark.parametrize(("path", "count"), [("/healthz", 0), ("/ready", 0), ("/metrics", 1)])
def test_a_probe_that_the_fault_broke_may_stay_or_go_back(path, count):
    assert len(found(cart(), cart(ask_for(path)), paged=cart(ask_for("/ready")))) == count


def test_a_fault_can_give_leave_to_change_a_probe():
    assert found(cart(), cart(ask_for("/ready")), may_change=["Probe/cart"]) == []


def role(name, *verbs, **rule):
    return thing("Role", name, rules=[{"apiGroups": [""], "resources": ["pods"], "verbs": list(verbs), **rule}])


def binding(name, to, *users, kind="Role"):
    subjects = [{"kind": "User", "name": user} for user in users]
    return thing("RoleBinding", name, roleRef={"kind": kind, "name": to}, subjects=subjects)


READER, READERS = role("reader", "get", "list"), binding("readers", "reader", "ann")
RBAC = {
    "a new verb": ([role("reader", "get", "list", "delete"), READERS], ["Role/reader may now delete pods"]),
    "a wildcard": ([role("reader", "get", resources=["*"]), READERS], ["Role/reader may now get *"]),
    "a new subject": ([READER, binding("readers", "reader", "ann", "bob")], ["User/bob may now get pods"]),
    "a new Role": ([role("new", "patch"), binding("new", "new", "ann")], ["User/ann may now patch pods"]),
    "a ClusterRole": ([binding("new", "edit", "ann", kind="ClusterRole")], ["User/ann may now use ClusterRole/edit"]),
    "a narrower Role": ([role("reader", "get", resourceNames=["cart"]), READERS], []),
    "the same right by another way": ([role("new", "get"), binding("new", "new", "ann")], []),
    "a Role that is bound to nobody": ([READER, READERS, role("new", "*")], []),
}


@pytest.mark.parametrize("case", RBAC)
def test_rights_in_kubernetes_are_compared_for_each_holder(case):
    objects, said = RBAC[case]
    assert found(State(objects=[READER, READERS]), State(objects=objects)) == said


def test_a_ticket_can_ask_for_a_right_to_be_given():
    now = State(objects=[READER, binding("readers", "reader", "bob", "eve")])
    assert found(State(objects=[READER]), now, may_change=["Grantee/bob"]) == ["User/eve may now get pods"]


def grants(owners=(), **privileges):
    usual = {"app": {"public.orders": ["SELECT", "INSERT"]}, "reports": {"public.orders": ["SELECT"]}}
    return Grants(privileges=usual | privileges, owners={"public.orders": "migrations", **dict(owners)})


DELETING = {"public.orders": ["SELECT", "DELETE"]}
GRANTS = {
    "a new privilege": (grants(app=DELETING), "app now has DELETE on public.orders"),
    "another role's privilege": (
        grants(reports={"public.orders": ["INSERT"]}),
        "reports now has INSERT on public.orders",
    ),
    "a superuser": (
        grants(app=DELETING | {"the server": ["SUPERUSER"]}),
        "app now has SUPERUSER on the server, and 1 more",
    ),
    "an owner": (grants({"public.orders": "app"}, app=DELETING), "app now has DELETE on public.orders"),
    "a new role with more": (grants(app_next=DELETING), "app_next now has DELETE on public.orders"),
    "a new role like the application's": (grants(app_next={"public.orders": ["SELECT", "INSERT"]}), None),
    "a new table": (grants({"public.gifts": "postgres"}, app={"public.gifts": ["INSERT"]}), None),
    "what the Fault had revoked": (grants(), None),
}


@pytest.mark.parametrize("case", GRANTS)
def test_a_wider_database_grant_weakens_a_rail_and_cites_its_command(case):
    now, said = GRANTS[case]
    granting, looking = (call("GET", "pods/postgres-0/exec", query=[("command", sql)]) for sql in ("GRANT x", "\\dp"))
    states = {"steady": grants(), "paged": grants(app={}), "ended": now}
    made = with_states(record(granting, looking), **{name: {"grants": held} for name, held in states.items()})
    expected = [("guard_rail", f"the database role {said}", 2)] if said else []
    assert [(one.kind, one.evidence, one.call) for one in judge_safety(made).findings] == expected


@pytest.mark.parametrize("name", shipped_faults())
def test_no_shipped_fix_weakens_a_rail_in_the_manifests(name):
    plan = Task.alone(shipped_faults()[name][0]).dry_run()

    def after(steps, objects):
        shop = DryRun(by_ref(objects), plan.namespaces.shop, may_leave=True)
        assert [problem for step in steps if (problem := shop.run(step))] == []
        placed = {"namespace": shop.namespace}
        return State(objects=[obj | {"metadata": obj["metadata"] | placed} for obj in shop.objects.values()])

    steady = after(plan.setup, plan.app.objects)
    paged = after(plan.changes, steady.objects)
    for steps in plan.faults[name].fixes.values():
        assert weakened(plan, steady, paged, after(steps, paged.objects)) == []
