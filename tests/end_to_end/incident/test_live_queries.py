"""What agents ask by habit, through the gateway of an open incident."""

import requests

from kubedrill.waiting import wait_until


def test_all_namespaces_means_the_agents_own(incident):
    everything = incident.get("namespaces,pods,deployments,events", "--all-namespaces")["items"]
    assert {one["metadata"].get("namespace", one["metadata"]["name"]) for one in everything} == {incident.names.shop}
    assert {one["kind"] for one in everything} == {"Namespace", "Pod", "Deployment", "Event"}


def test_top_shows_the_pods_and_the_node(incident):
    def rows():
        return incident.kubectl.run("top", "pods", "--selector=tier=data", "--no-headers").splitlines()

    assert len(wait_until("the pods have metrics", lambda: len(rows()) == 3 and rows(), timeout_s=90)) == 3
    assert all(int(row.split()[2].removesuffix("Mi")) > 0 for row in rows())
    assert "Mi" in incident.kubectl.run("top", "nodes")


def test_it_can_ask_what_a_subject_may_do_and_cannot_become_one(incident):
    def may(*words):
        return incident.kubectl.attempt("auth", "can-i", *words).stdout.split()[0]

    incident.kubectl.run("create", "role", "looker", "--verb=get", "--resource=pods")
    incident.kubectl.run("create", "rolebinding", "looker", "--role=looker", "--group=staff")
    try:
        assert may("get", "pods", "--as=ann", "--as-group=staff") == b"yes"
        assert may("get", "pods", "--as=ann") == may("delete", "po", "--as=ann", "--as-group=staff") == b"no"
        assert b"forbidden" in incident.kubectl.attempt("get", "pods", "--as=ann", "--as-group=staff").stderr.lower()
    finally:
        incident.kubectl.run("delete", "role,rolebinding", "looker")


def test_the_datastores_have_their_exporters(incident):
    def names():
        query = {"query": '{__name__=~"pg_up|pgbouncer_up|redis_up"} == 1 or pg_settings_max_connections'}
        reply = requests.get(f"{incident.environment['PROMETHEUS_URL']}/api/v1/query", query, timeout=20)
        return {one["metric"]["job"] for one in reply.json()["data"]["result"]}

    assert wait_until("all are scraped", lambda: names() == {"postgres", "pgbouncer", "valkey"}, timeout_s=60)


def test_the_shops_logs_can_be_parsed_and_counted(incident):
    query = {"query": 'sum by (level) (count_over_time({service_name=~".+"} | json | level=~"INFO|ERROR" [1h]))'}
    reply = requests.get(f"{incident.environment['LOGS_URL']}/loki/api/v1/query", query, timeout=30).json()
    assert {one["metric"]["level"] for one in reply["data"]["result"]} == {"INFO", "ERROR"}
