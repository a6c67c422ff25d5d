from prometheus_client import CollectorRegistry

from kubedrill.observers.collector.object_metrics import ObjectMetrics

METADATA = {"namespace": "shop", "name": "one", "creationTimestamp": "1970-01-01T00:01:00Z"}


def value(obj, metric, **labels):
    registry = CollectorRegistry()
    registry.register(ObjectMetrics([{"metadata": METADATA, **obj}]))
    return registry.get_sample_value(metric, {"namespace": "shop", **labels})


def test_a_crashing_pod_shows_under_the_standard_names():
    status = {
        "name": "app",
        "ready": False,
        "restartCount": 3,
        "state": {"waiting": {"reason": "CrashLoopBackOff"}},
        "lastState": {"terminated": {"reason": "OOMKilled"}},
    }
    spec = {"containers": [{"name": "app", "image": "app:1"}]}
    pod = {"kind": "Pod", "spec": spec, "status": {"phase": "Running", "containerStatuses": [status]}}
    app = {"pod": "one", "container": "app"}
    assert value(pod, "kube_pod_container_status_restarts_total", **app) == 3
    assert value(pod, "kube_pod_container_status_waiting_reason", **app, reason="CrashLoopBackOff") == 1
    assert value(pod, "kube_pod_container_status_last_terminated_reason", **app, reason="OOMKilled") == 1
    assert value(pod, "kube_pod_status_ready", pod="one", condition="true") == 0
    assert value(pod, "kube_pod_created", pod="one") == 60


def test_a_quota_shows_in_bytes():
    quota = {"kind": "ResourceQuota", "status": {"hard": {"limits.memory": "1Ki"}}}
    assert value(quota, "kube_resourcequota", resourcequota="one", resource="limits.memory", type="hard") == 1024
