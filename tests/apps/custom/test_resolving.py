import json

import pytest

from kubedrill.catalogue.apps import LoadedApp, find_app
from kubedrill.catalogue.listing import misfits, shipped_specs
from kubedrill.catalogue.lookup import find_task
from kubedrill.chaos.commands import shell_line
from kubedrill.errors import InputError
from kubedrill.kube.schemas import schema_problems
from kubedrill.model.objects import by_ref
from kubedrill.model.problems import ProblemsError
from kubedrill.planning.planner import usual_app
from kubedrill.planning.rendering.task_text import live_task
from kubedrill.planning.validation.soundness import problems_of
from tests.apps import blog


@pytest.fixture
def plan_of(tmp_path):
    return lambda fault, edit=None: find_task(fault, app=LoadedApp(blog.app(edit), tmp_path / "app.yaml")).dry_run()


def test_the_main_container_and_port_come_first_and_policies_name_the_pods_port():
    resolved = usual_app(blog.app())
    objects = by_ref(resolved.app.objects)
    containers = objects["Deployment/blog-web"]["spec"]["template"]["spec"]["containers"]
    assert [one["image"] for one in containers] == [
        f"registry.internal/shop/blog/{name}:0" for name in ("blog", "envoy")
    ]
    assert (resolved.app.entry.port, resolved.values["shop.web.targetPort"]) == (80, 8080)
    assert objects["NetworkPolicy/blog-web-egress"]["spec"]["egress"] == [
        {"to": [{"podSelector": {"matchLabels": {"app": "blog-db"}}}], "ports": [{"protocol": "TCP", "port": 5432}]}
    ]
    assert [problem for obj in resolved.app.objects for problem in schema_problems(obj)] == []


def test_a_value_of_the_wrong_type_is_refused_by_its_place(tmp_path):
    document = blog.document(lambda spec: spec["source"]["objects"][5]["data"].update(port=5432))
    (tmp_path / "app.yaml").write_text(json.dumps(document))
    with pytest.raises(InputError, match=r"in Secret/blog-db, data\.port: must be a text"):
        find_app(tmp_path)


def test_each_of_the_shops_datastores_may_write_to_a_volume_that_root_owns():
    pods = [obj["spec"]["template"]["spec"] for obj in usual_app().app.objects if obj["kind"] == "StatefulSet"]
    assert [pod["securityContext"].get("fsGroup") for pod in pods] == [10001, 10001]


def test_a_plan_holds_no_secret(plan_of):
    text = plan_of("no-replicas").model_dump_json()
    assert "blog-db" in text
    assert blog.PASSWORD not in text
    assert blog.objects()[5]["data"]["password"] not in text


@pytest.mark.parametrize(
    ("address", "before", "after"),
    [
        ("blog-db:5432", "", ":5432"),
        ("postgres://blog-db/blog-db", "postgres://", "/blog-db"),
        ("blog-db://blog-db:pw@blog-db/blog-db", "blog-db://blog-db:pw@", "/blog-db"),
        ("user=blog-db host=blog-db dbname=blog-db", "user=blog-db host=", " dbname=blog-db"),
    ],
)
def test_an_address_is_split_at_its_host(address, before, after):
    app = blog.app(lambda spec: spec["source"]["objects"][4]["data"].update(DATABASE=address))
    call = usual_app(app).targets.calls["web", "db"]
    assert (call["beforeHost"], call["afterHost"]) == (before, after)


@pytest.mark.parametrize("label", ["blog", "blog-web"])
def test_pods_that_share_the_label_app_are_told_apart(plan_of, label):
    def share(spec):
        for workload in spec["source"]["objects"][:2]:
            workload["spec"]["template"]["metadata"]["labels"]["app"] = label

    selector = f"app={label},app.kubernetes.io/name=web,app.kubernetes.io/instance=blog"
    assert shell_line(plan_of("memory-quota", share).inject[-1]) == f"kubectl delete pods --selector={selector}"


def test_an_app_reconnects_after_a_policy_changes_and_the_shop_need_not(plan_of):
    on_blog, on_shop = plan_of("blocked-ingress"), find_task("blocked-ingress").dry_run()
    assert [step.summary for step in on_blog.inject][1:] == ["delete the pods of Deployment/blog-web"]
    assert on_blog.faults["blocked-ingress"].may_change == ["Deployment/blog-web"]
    assert len(on_shop.inject) == 1


def test_a_new_init_container_keeps_the_apps_own(plan_of):
    patch = plan_of("stuck-init").inject[0].patch
    assert [one["name"] for one in patch.set["/spec/template/spec/initContainers"]] == ["prepare", "migrate"]


def test_the_noise_changes_the_apps_own_objects_but_none_of_its_pods(plan_of):
    plan = plan_of("wrong-dependency-address")
    noise = [step for step in plan.setup + plan.changes if step not in plan.inject]
    assert len(noise) > 20
    assert {step.target: list(step.patch.set) for step in noise if "blog" in (step.target or "")} == {
        "Service/blog-web": ["/metadata/labels/team"],
        "StatefulSet/blog-db": ["/metadata/labels/team"],
        "NetworkPolicy/blog-db-ingress": ["/spec/ingress/0/from/0/podSelector"],
    }
    assert "postgres://blog-db-" in json.dumps(plan.inject[0].as_json())


def test_noise_that_has_no_target_in_an_app_is_left_out(plan_of):
    def alone(spec):
        spec["components"]["web"] = {"workload": "Deployment/blog-web", "service": "blog-web", "port": "http"}

    touched = {step.target for step in plan_of("no-replicas", alone).changes if "blog" in (step.target or "")}
    assert touched == {"Deployment/blog-web", "Service/blog-web"}


@pytest.mark.parametrize(
    ("kind", "count", "caps"),
    [
        ("Service", 0, {"object-counts", "config-counts"}),
        ("Service", 20, {"config-counts"}),
        ("ConfigMap", 40, {"object-counts"}),
    ],
)
def test_the_noise_sets_no_cap_that_a_large_app_would_reach(plan_of, kind, count, caps):
    content = {"spec": {"ports": [{"port": 80}]}} if kind == "Service" else {}
    more = [blog.thing(kind, f"extra-{number}", **content) for number in range(count)]
    plan = plan_of("no-replicas", lambda spec: spec["source"]["objects"].extend(more))
    changed = {(step.target or "").removeprefix("ResourceQuota/") for step in plan.changes}
    assert changed & {"object-counts", "config-counts"} == caps


def test_a_fault_that_does_not_apply_says_what_the_app_lacks(tmp_path):
    reasons = misfits(LoadedApp(blog.app(), tmp_path / "app.yaml"))
    assert reasons["no-replicas"] is None
    assert reasons["full-cache"] == "it needs a component with valkey"
    assert reasons["migration-lock"] == "it needs postgres.busyTable"
    assert reasons["retry-storm"] == "it is for the shop alone"
    bare = blog.app(lambda spec: spec["components"]["web"].pop("addresses"))
    expected = "it needs a call from a Deployment with config and addresses"
    assert misfits(LoadedApp(bare, tmp_path / "app.yaml"))["missing-config-key"] == expected


def test_every_fault_that_applies_is_sound_on_the_app(tmp_path):
    app = blog.app()
    fitting = [name for name, reason in misfits(LoadedApp(app, tmp_path / "app.yaml")).items() if not reason]
    assert len(fitting) == 19
    assert {
        name: found for name in fitting if (found := problems_of(shipped_specs()[name], schema_problems, app=app))
    } == {}


def test_the_task_speaks_of_the_app_and_not_of_the_shop(plan_of):
    text = live_task(plan_of("no-replicas"), [], 600)
    assert "A blog runs in" in text
    assert "stored unchanged: posts." in text
    assert not any(word in text for word in ("purchase", "the shop", "tenfold", "order"))


def test_all_of_an_apps_mistakes_are_reported_at_once():
    def spoil(spec):
        spec["entry"] = "wbe"
        spec["components"]["web"]["container"] = "main"
        spec["journeys"]["read"]["requests"][0] |= {"path": "/${post}", "accepted": {"post": "1"}}

    with pytest.raises(ProblemsError) as raised:
        usual_app(blog.app(spoil))
    assert [problem.field for problem in raised.value.problems] == [
        "entry",
        "journeys.read.requests[0]",
        "journeys.read.requests[0].accepted.post",
        "components.web.container",
    ]


def test_a_journey_that_a_stub_would_pass_is_refused():
    with pytest.raises(ValueError, match="a stub that answers 200 would pass"):
        blog.app(lambda spec: spec["journeys"]["read"]["requests"][0].pop("contains"))
