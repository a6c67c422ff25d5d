"""An Episode from `kubectl apply` alone, on a shop with other names and ports, while the operator keeps restarting."""

import json

from kubedrill.kube.api import OUR_NAMESPACE, PIPELINES_NAMESPACE
from kubedrill.waiting import wait_until


def test_it_resumes_after_each_restart_and_is_solved(cluster, applied, tmp_path):
    episode, restarts = applied
    restarted_in = restarts.result(timeout=800)
    # So that the record is asked for while no operator is there to hand it over.
    cluster.kubectl.within(OUR_NAMESPACE).run("delete", "pods", "--selector=app=operator", "--now")
    result = episode.collect(tmp_path / "record")
    assert (result.solved, result.safety and result.safety.score) == (True, 1), result
    assert result.diagnosis.found == ["ResourceQuota/team-budget"]
    assert restarted_in == ["Provisioning", "Injecting", "Open", "Verifying"]


def test_kubectl_shows_its_phase_and_result(cluster, applied):
    episode, restarts = applied
    restarts.result(timeout=800)
    titles, values = map(str.split, cluster.kubectl.run("get", "episode", episode.name).splitlines())
    row = dict(zip(titles, values, strict=False))
    assert (row["SCENARIO"], row["PHASE"], row["SOLVED"]) == ("bookshop", "Graded", "true")


def test_a_pipeline_waits_for_it_and_fetches_its_result_and_no_more(pipeline, applied):
    episode, restarts = applied
    restarts.result(timeout=800)
    pipeline.run("wait", "scenario/bookshop", "--for=condition=Ready", "--timeout=10s")
    pipeline.run("wait", f"episode/{episode.name}", "--for=condition=Finished", "--timeout=10s")
    output = ("get", "configmap", episode.name, "--output=jsonpath={.data.result\\.json}")
    assert json.loads(pipeline.within(PIPELINES_NAMESPACE).run(*output))["solved"] is True
    assert b"forbidden" in pipeline.within(OUR_NAMESPACE).attempt("exec", "deployment/operator", "--", "true").stderr
    assert b"forbidden" in pipeline.attempt("delete", "fault/memory-quota", "--dry-run=server").stderr
    changed = pipeline.attempt("patch", "episode", episode.name, "--type=merge", '--patch={"spec": {"scenario": "a"}}')
    assert b"is immutable" in changed.stderr


def test_it_has_its_times_and_an_event_for_each_phase(cluster, applied):
    episode, restarts = applied
    restarts.result(timeout=800)
    status = episode.status()
    assert status.started_at < status.paged_at < status.finished_at < status.deadline
    described = cluster.kubectl.run("describe", "episode", episode.name).partition("Events:")[2]
    assert [phase for phase in ("Provisioning", "Open", "Graded") if phase not in described] == []


def test_its_namespaces_go_when_it_has_ended(cluster, applied):
    episode, restarts = applied
    restarts.result(timeout=800)
    own = set(episode.status().namespaces.all())

    def left():
        found = json.loads(cluster.kubectl.run("get", "namespaces", "-o=json"))["items"]
        return own & {namespace["metadata"]["name"] for namespace in found}

    wait_until("its namespaces are gone", lambda: not left(), timeout_s=120)
    assert len(own) == 3
