import pytest

from kubedrill.catalogue.listing import shipped_faults
from kubedrill.catalogue.lookup import Task, find_tasks
from kubedrill.errors import InputError
from kubedrill.model.base import ref_of
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.model.faults.steps import Step
from kubedrill.model.objects import is_outside
from kubedrill.model.resources import Fault, Scenario
from kubedrill.planning.filling.placeholders import fill
from kubedrill.planning.folding import fold

FAULTS = {name: fault for name, (fault, _) in shipped_faults().items() if not fault.spec.ticket}


def plan_of(fault, values=None, **spec):
    spec = {"faults": [{"name": fault.name, "values": values or {}}], **spec}
    return Task(Scenario.model_validate({"metadata": {"name": "test"}, "spec": spec}), (fault,)).dry_run()


def with_inject(*steps):
    document = FAULTS["missing-image"].as_json()
    document["spec"]["inject"] = list(steps)
    return Fault.model_validate(document)


def test_the_seed_decides_the_plan():
    plans = [plan_of(FAULTS["missing-image"], seed=seed) for seed in (1, 1, 2)]
    assert plans[0] == plans[1]
    assert plans[0].changes != plans[2].changes


def test_a_scenario_can_choose_the_values():
    fault = plan_of(FAULTS["blocked-ingress"], {"call": "checkout>cart"}).faults["blocked-ingress"]
    assert fault.victim == "Deployment/checkout"
    assert fault.inject[0].patch.as_json() == {
        "object": "NetworkPolicy/cart-ingress",
        "set": {},
        "remove": ["/spec/ingress/2"],
    }


@pytest.mark.parametrize("name", [name for name, fault in FAULTS.items() if fault.spec.inject])
def test_noise_touches_the_faults_kinds_on_both_sides_and_never_its_objects(name):
    plan = plan_of(FAULTS[name], seed=len(name))
    inject = plan.faults[name].inject
    start = plan.changes.index(inject[0])
    sides = [
        {step.target for step in steps if step.target}
        for steps in (plan.changes[:start], plan.changes[start + len(inject) :])
    ]
    for step in (step for step in inject if step.target):
        for side in sides:
            assert step.target not in side
            # A command leaves no mark on its object, and no noise reaches outside the namespace.
            assert step.exec or is_outside(step.target) or step.target.split("/")[0] in {r.split("/")[0] for r in side}


def test_the_noise_after_a_fault_comes_a_whole_second_later():
    plan = plan_of(FAULTS["missing-image"])
    assert plan.changes[plan.changes.index(plan.inject[-1]) + 1].as_json() == {"wait": {"seconds": 1}}


def test_a_renamed_shop_keeps_no_usual_name():
    (task,) = find_tasks(["examples/episode.yaml"])
    plan = task.dry_run()
    usual = {"frontend", "catalogue", "cart", "checkout", "payment", "postgres", "pgbouncer", "valkey", "compute"}
    refs = {ref_of(obj) for obj in plan.app.objects} | {step.target for step in plan.changes if step.target}
    assert "Deployment/billing" in refs
    assert not {ref.split("/")[1].split("-")[0] for ref in refs} & usual


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"targte": "cart"}, "values.targte: there is no parameter 'targte'; did you mean 'target'"),
        ({"target": "postgres"}, "values.target: is 'postgres', but must be one of frontend, "),
    ],
)
def test_a_wrong_value_is_named(values, message):
    with pytest.raises(InputError, match=message):
        plan_of(FAULTS["missing-image"], values)


def test_a_stored_scenario_that_gives_a_retired_choice_still_plays():
    def limit(values):
        (step,) = plan_of(FAULTS["low-memory-limit"], values).inject
        return step.patch.set["/spec/template/spec/containers/0/resources/limits/memory"]

    assert (limit({}), limit({"mebibytes": "24"})) == ("32Mi", "24Mi")


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"delete": {"object": "Service/carts"}}, "no Service/carts; did you mean 'Service/cart'"),
        ({"delete": {"object": "${target.worklaod}"}}, "has no value; did you mean 'target.workload'"),
        ({"patch": {"object": "Service/cart", "remove": ["/spec/nothing"]}}, "cannot patch Service/cart"),
    ],
)
def test_a_wrong_step_is_found_with_no_cluster(step, message):
    with pytest.raises(InputError, match=message):
        plan_of(with_inject(step))


def test_placeholders_are_substituted_and_never_evaluated():
    step = Step.model_validate(
        {
            "patch": {
                "object": "Service/a",
                "set": {"/a": "${port}", "/b": ":${port}", "/c": "$${port}", "/d": "${text}"},
            }
        }
    )
    filled = fill(step, {"port": 80, "text": "${port} {{ 1 + 1 }}"})
    assert filled.patch.set == {"/a": 80, "/b": ":80", "/c": "${port}", "/d": "${port} {{ 1 + 1 }}"}


def changed(**spec):
    document = FAULTS["missing-image"].as_json()
    document["spec"] |= spec
    return Fault.model_validate(document)


def test_a_case_brings_its_component_and_may_use_other_parameters():
    cases = {"a": {"role": "cart", "url": "http://${target.name}:${target.port}/${tag}"}, "b": {"role": "orders"}}
    fault = changed(parameters={"target": {"cases": cases}, "tag": {"choices": ["x"]}}, evidence=["${target.url}"])
    filled = plan_of(fault, {"target": "a"}).faults["missing-image"]
    assert (filled.victim, filled.evidence) == ("Deployment/cart", ["http://cart:7070/x"])


def test_a_release_is_named_by_its_content_and_left_as_written():
    def release(text):
        fault = changed(releases={"one": [{"file": "CHANGES", "append": text}]}, evidence=["${release.one}"])
        filled = plan_of(fault).faults["missing-image"]
        assert filled.releases["one"][0].append == text
        return filled.evidence[0]

    assert release("${tag}") == release("${tag}") != release("other")


def test_an_added_journey_leaves_the_usual_ones_their_rate():
    plan = plan_of(
        changed(app="shop", journeys={"ping": [{"path": "/api/ping", "expect": {"ok": True}}]}), visitsPerS=6
    )
    assert (plan.rules.journeys[-1], plan.visits_per_s) == ("ping", 7)


@pytest.mark.parametrize(
    ("ref", "alone"),
    [("Node/${cluster.node}", True), ("kube-system/ConfigMap/coredns", True), ("Namespace/${shop.namespace}", False)],
)
def test_a_fault_runs_alone_if_another_episode_could_feel_it(ref, alone):
    inject = [{"patch": {"object": ref, "set": {"/metadata/labels/a": "b"}}}]
    assert plan_of(changed(scope="cluster", inject=inject)).runs_alone is alone
    with pytest.raises(InputError, match="only with scope: cluster"):
        plan_of(changed(inject=inject))


def test_the_shop_is_born_with_the_first_steps_of_the_setup():
    objects = [{"kind": "Deployment", "metadata": {"name": "a"}, "spec": {"replicas": 1}}]
    settings = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "b"}}
    scale = {"patch": {"object": "Deployment/a", "set": {"/spec/replicas": 2}}}
    steps = [Step.model_validate(step) for step in (scale, {"apply": settings}, {"wait": {"seconds": 1}}, scale)]
    assert fold(objects, steps) == ([settings, objects[0] | {"spec": {"replicas": 2}}], steps[2:])


def test_noise_deletes_a_config_map_only_once_no_pod_needs_it():
    changes = plan_of(FAULTS["missing-image"]).changes
    (at,) = (
        at for at, step in enumerate(changes) if step.delete and (step.delete.object or "").startswith("ConfigMap")
    )
    workload = changes[at].delete.object.replace("ConfigMap", "Deployment").removesuffix("-config")
    assert workload in [step.wait.rolled_out for step in changes[:at] if step.wait]


def test_the_aws_account_as_a_whole_cannot_be_a_cause():
    spec = FAULTS["memory-quota"].spec.as_json() | {"cloud": True, "causes": [{"anyOf": ["AwsAccount/iam"]}]}
    with pytest.raises(ValueError, match="AwsAccount/iam is no resource"):
        FaultSpec.model_validate(spec)
