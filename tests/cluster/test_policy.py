import pytest
from node_services.policy import Pod, addressed_pods, allowances, ruleset, selects

NAMESPACES = {"shop": {"team": "sales"}, "watch": {"team": "ops"}}
WEB = Pod("shop", "10.0.0.1", {"app": "web"}, ({"name": "http", "containerPort": 8080},))
DB = Pod("shop", "10.0.0.2", {"app": "db"}, ({"name": "sql", "containerPort": 5432},))
SCRAPER = Pod("watch", "10.0.1.1", {"app": "web"}, ({"name": "http", "containerPort": 9090},), local=False)
PODS = [WEB, DB, SCRAPER]


def policy(direction, *rules, app="db", namespace="shop"):
    spec = {"podSelector": {"matchLabels": {"app": app}}, "policyTypes": [direction]}
    return {"metadata": {"namespace": namespace}, "spec": {**spec, direction.lower(): list(rules)}}


def granted(direction, *rules):
    """What a policy on db allows, beside the first rule, which is web's freedom."""
    return allowances(direction, [policy(direction, *rules)], PODS, NAMESPACES)[1:]


@pytest.mark.parametrize(
    ("operator", "key", "values", "expected"),
    [
        ("In", "app", ["web", "db"], True),
        ("In", "app", ["db"], False),
        ("In", "tier", ["web"], False),
        ("NotIn", "app", ["web"], False),
        ("NotIn", "tier", ["web"], True),
        ("Exists", "app", [], True),
        ("Exists", "tier", [], False),
        ("DoesNotExist", "app", [], False),
        ("DoesNotExist", "tier", [], True),
    ],
)
def test_expressions(operator, key, values, expected):
    selector = {"matchExpressions": [{"key": key, "operator": operator, "values": values}]}
    assert selects(selector, {"app": "web"}) is expected


def test_labels_and_expressions_must_both_hold():
    selector = {"matchLabels": {"app": "web"}, "matchExpressions": [{"key": "tier", "operator": "Exists"}]}
    assert selects(selector, {"app": "web", "tier": "front"})
    assert not selects(selector, {"app": "web"})
    assert not selects(selector, {"app": "db", "tier": "front"})


def test_without_policies_only_known_local_pods_are_free():
    assert allowances("Egress", [], PODS, NAMESPACES) == ["ip saddr { 10.0.0.1, 10.0.0.2 } return"]
    assert allowances("Egress", [], [], NAMESPACES) == []


def test_a_policy_isolates_only_its_pods_and_only_in_its_direction():
    policies = [policy("Ingress")]
    assert allowances("Ingress", policies, PODS, NAMESPACES) == ["ip daddr { 10.0.0.1 } return"]
    assert allowances("Egress", policies, PODS, NAMESPACES) == ["ip saddr { 10.0.0.1, 10.0.0.2 } return"]


def test_a_policy_does_not_reach_into_other_namespaces():
    policies = [policy("Ingress", app="web", namespace="watch")]
    assert allowances("Ingress", policies, PODS, NAMESPACES) == ["ip daddr { 10.0.0.1, 10.0.0.2 } return"]


def test_policies_add_up():
    policies = [policy("Ingress"), policy("Ingress", {})]
    assert "ip daddr { 10.0.0.2 } return" in allowances("Ingress", policies, PODS, NAMESPACES)


@pytest.mark.parametrize(
    ("peer", "sources"),
    [
        ({"podSelector": {"matchLabels": {"app": "web"}}}, "{ 10.0.0.1 }"),
        ({"podSelector": {}}, "{ 10.0.0.1, 10.0.0.2 }"),
        ({"namespaceSelector": {"matchLabels": {"team": "ops"}}}, "{ 10.0.1.1 }"),
        ({"namespaceSelector": {}, "podSelector": {"matchLabels": {"app": "web"}}}, "{ 10.0.0.1, 10.0.1.1 }"),
        (
            {"ipBlock": {"cidr": "10.0.0.0/8", "except": ["10.1.0.0/16"]}},
            "10.0.0.0/8 ip saddr != 10.1.0.0/16",
        ),
        ({"ipBlock": {"cidr": "010.0.0.7/24"}}, "10.0.0.0/24"),
    ],
)
def test_peers(peer, sources):
    assert granted("Ingress", {"from": [peer]}) == [f"ip daddr {{ 10.0.0.2 }} ip saddr {sources} return"]


@pytest.mark.parametrize(
    "rule",
    [
        {"from": [{"podSelector": {"matchLabels": {"app": "nobody"}}}]},
        {"from": [{"ipBlock": {"cidr": "::/0"}}]},
        {"ports": [{"port": "http"}]},
        {"ports": [{"port": "sql", "protocol": "UDP"}]},
    ],
)
def test_a_rule_that_matches_nothing_allows_nothing(rule):
    assert granted("Ingress", rule) == []


@pytest.mark.parametrize(
    ("port", "match"),
    [
        ({"port": 53, "protocol": "UDP"}, "udp th dport 53"),
        ({"port": 80, "endPort": 90}, "tcp th dport 80-90"),
        ({"protocol": "SCTP"}, "sctp"),
        ({"port": "sql"}, "tcp ip daddr . th dport { 10.0.0.2 . 5432 }"),
    ],
)
def test_ports(port, match):
    assert granted("Ingress", {"ports": [port]}) == [f"ip daddr {{ 10.0.0.2 }} meta l4proto {match} return"]


def test_a_named_port_in_egress_is_each_receivers_own():
    assert granted("Egress", {"ports": [{"port": "http"}]}) == [
        "ip saddr { 10.0.0.2 } meta l4proto tcp ip daddr . th dport { 10.0.0.1 . 8080, 10.0.1.1 . 9090 } return"
    ]


def test_the_order_of_objects_does_not_change_the_rules():
    policies = [policy("Ingress", {"ports": [{"port": 1}]}), policy("Ingress", {"ports": [{"port": 2}]})]
    assert ruleset(policies, PODS, NAMESPACES) == ruleset(policies[::-1], PODS[::-1], NAMESPACES)


def test_addresses_come_from_leases_here_and_from_the_status_elsewhere():
    def pod(uid, node, phase="Running", **spec):
        return {
            "metadata": {"uid": uid, "namespace": "shop"},
            "spec": {"nodeName": node, "containers": [{}], **spec},
            "status": {"phase": phase, "podIP": "10.9.9.9"},
        }

    objects = [
        pod("leased", "here"),
        pod("released", "here"),
        pod("remote", "there"),
        pod("finished", "there", "Succeeded"),
        pod("on-the-host", "there", hostNetwork=True),
    ]
    assert addressed_pods(objects, "here", {"leased": "10.0.0.5", "unknown": "10.0.0.6"}) == {
        "leased": Pod("shop", "10.0.0.5", {}),
        "remote": Pod("shop", "10.9.9.9", {}, local=False),
    }
