"""A small App of literal objects, written as charts really are, for tests to change one thing in."""

import base64
import copy

from kubedrill.model.resources import AppResource

PASSWORD = "correct-horse-battery"


def labels(name):
    return {"app.kubernetes.io/name": name, "app.kubernetes.io/instance": "blog"}


def workload(kind, name, *containers, **pod):
    template = {"metadata": {"labels": labels(name)}, "spec": {"containers": list(containers), **pod}}
    spec = {"selector": {"matchLabels": labels(name)}, "template": template}
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": f"blog-{name}"}, "spec": spec}


def thing(kind, name, api="v1", **rest):
    return {"apiVersion": api, "kind": kind, "metadata": {"name": name}, **rest}


def objects():
    password = {"name": "POSTGRES_PASSWORD", "valueFrom": {"secretKeyRef": {"name": "blog-db", "key": "password"}}}
    web = {
        "name": "web",
        "image": "ghcr.io/example/blog:2",
        "ports": [{"name": "http", "containerPort": 8080}],
        "envFrom": [{"configMapRef": {"name": "blog-settings"}}],
        "readinessProbe": {"httpGet": {"path": "/health", "port": "http"}},
    }
    ports = [{"name": "metrics", "port": 9100}, {"name": "http", "port": 80, "targetPort": "http", "nodePort": 30080}]
    return [
        workload(
            "Deployment",
            "web",
            {"name": "proxy", "image": "envoy:1"},
            web,
            initContainers=[{"name": "migrate", "image": "ghcr.io/example/blog:2"}],
        ),
        workload("StatefulSet", "db", {"name": "db", "image": "postgres:17", "env": [password]}),
        thing("Service", "blog-web", spec={"type": "LoadBalancer", "selector": labels("web"), "ports": ports}),
        thing("Service", "blog-db", spec={"selector": labels("db"), "ports": [{"port": 5432}]}),
        thing("ConfigMap", "blog-settings", data={"DATABASE": "postgres://blog-db.shop-00000000.svc/blog"}),
        thing("Secret", "blog-db", data={"password": base64.b64encode(PASSWORD.encode()).decode()}),
        thing("Ingress", "blog", "networking.k8s.io/v1", spec={"defaultBackend": {"service": {"name": "blog-web"}}}),
    ]


SPEC = {
    "description": "A blog",
    "entry": "web",
    "components": {
        "db": {
            "workload": "StatefulSet/blog-db",
            "service": "blog-db",
            "postgres": {
                "database": "blog",
                "admin": {"user": "postgres", "password": {"secret": "blog-db", "key": "password"}},
            },
        },
        "web": {
            "workload": "Deployment/blog-web",
            "service": "blog-web",
            "port": "http",
            "container": "web",
            "calls": ["db"],
            "config": "blog-settings",
            "addresses": {"db": "DATABASE"},
        },
    },
    "journeys": {"read": {"requests": [{"path": "/", "contains": ["Posts"]}]}},
    "data": {"posts": {"sql": "SELECT id, title FROM posts"}},
}


def document(edit=None):
    spec = copy.deepcopy(SPEC) | {"source": {"objects": objects()}}
    if edit:
        edit(spec)
    return {"apiVersion": "kubedrill.dev/v1alpha1", "kind": "App", "metadata": {"name": "blog"}, "spec": spec}


def app(edit=None):
    return AppResource.model_validate(document(edit))
