import pytest

from kubedrill.apps.custom.confining import confine
from kubedrill.apps.custom.secrets import values_to_hide
from kubedrill.model.objects import by_ref
from tests.apps.blog import objects, thing, workload

RBAC = "rbac.authorization.k8s.io/v1"
PLAIN = {"name": "app", "image": "app:1"}


def test_what_only_a_bigger_cluster_needs_is_left_out_or_scaled_down():
    greedy = PLAIN | {"resources": {"limits": {"cpu": 2, "memory": "4Gi"}, "requests": None}}
    test = thing("Pod", "probe")
    test["metadata"]["annotations"] = {"helm.sh/hook": "test"}
    confined = confine([*objects(), workload("Deployment", "big", greedy), test])
    assert [line.split()[0] for line in confined.left_out] == ["Ingress/blog", "Pod/probe"]
    found = by_ref(confined.objects)
    assert found["Service/blog-web"]["spec"]["type"] == "ClusterIP"
    assert "nodePort" not in found["Service/blog-web"]["spec"]["ports"][1]
    (container,) = found["Deployment/blog-big"]["spec"]["template"]["spec"]["containers"]
    assert container["resources"]["requests"] == {"cpu": "20m", "memory": "128Mi"}


def test_an_install_hook_runs_as_a_job_that_stays():
    pod = {"spec": {"containers": [PLAIN]}}
    hook = thing("Job", "migrate", "batch/v1", spec={"ttlSecondsAfterFinished": 5, "backoffLimit": 0, "template": pod})
    hook["metadata"]["annotations"] = {"helm.sh/hook": "pre-install,pre-upgrade"}
    (job,) = confine([hook]).objects
    assert (job["metadata"]["annotations"], job["spec"].keys()) == ({}, {"backoffLimit", "template"})


@pytest.mark.parametrize(
    ("obj", "says"),
    [
        (thing("ClusterRole", "reader", RBAC), "ClusterRole/reader is of the whole cluster"),
        (thing("Cluster", "pg", "postgresql.cnpg.io/v1"), "needs a controller"),
        (thing("Role", "leader", RBAC, rules=[{"verbs": ["update"]}]), "Role/leader grants rights"),
        (thing("Service", "rds", spec={"type": "ExternalName"}), "leads out of the cluster"),
        (thing("Deployment", "empty", "apps/v1", spec={}), "lacks spec.template.spec.containers"),
        (thing("Service", "web", spec={"ports": [{"targetPort": 80}]}), "lacks spec.ports[0].port"),
        (thing("CronJob", "old", "batch/v1beta1"), "Give it batch/v1"),
        (workload("DaemonSet", "logs", PLAIN, volumes=[{"hostPath": {}}]), "reaches its node by hostPath"),
        (
            workload("Deployment", "vpn", PLAIN | {"securityContext": {"capabilities": {"add": ["NET_ADMIN"]}}}),
            "NET_ADMIN",
        ),
    ],
)
def test_what_cannot_be_confined_is_refused_by_name_unless_it_is_dropped(obj, says):
    (refusal,) = confine([obj]).refusals
    assert says in refusal
    assert confine([obj], [f"{obj['kind']}/*"]).refusals == []


def test_objects_in_two_namespaces_are_refused():
    spread = [thing("ConfigMap", name) | {"metadata": {"name": name, "namespace": name}} for name in ("a", "b")]
    assert confine(spread).refusals == ["the objects are in the namespaces a, b; an App has only one"]


def test_passwords_are_hidden_wherever_a_secret_holds_them_and_names_are_not():
    texts = {
        "host": "db.internal",
        "password": "postgres",
        "api-token": "t0k3n-value",
        "url": "mysql://root:in-a-url@db/x",
        "app.ini": "[db]\nPASSWD = in-a-file\nKEY_FILE = /etc/key\n",
    }
    found = values_to_hide([thing("Secret", "postgres", stringData=texts)])
    whole = {texts["url"], texts["app.ini"], texts["app.ini"].strip()}
    assert set(found) == {"t0k3n-value", "in-a-url", "in-a-file", *whole}
