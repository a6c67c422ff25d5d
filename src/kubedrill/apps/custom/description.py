"""Describes an App resource as the App that a Plan freezes."""

from kubedrill.apps.custom.components import Component
from kubedrill.apps.custom.overlay import TOOLS, Overlay
from kubedrill.model.app import App, AppComponent, AppDatabase, Journey, SecretField, TaskWords
from kubedrill.model.apps.spec import AppSpec
from kubedrill.model.base import ref_of
from kubedrill.model.objects import pod_template
from kubedrill.model.resources import AppResource

# An App's own rate is for a Scenario that asks for this many visits a second, which is the default.
_USUAL_LOAD = 5
# A portable Fault makes the pods connect afresh, so no open connection hides it for longer than in the shop.
_CONNECTION_LIFETIME_S = 4
_BATCH_ROLES = ("reports", "migrations")


def describe(app: AppResource, overlay: Overlay) -> App:
    """Returns all of the App but its objects."""
    spec, parts = app.spec, overlay.components.values()
    workloads = [ref_of(obj) for obj in overlay.objects if pod_template(obj)]
    return App(
        name=app.name,
        description=f"{spec.description}. Customers reach it through the first of its services.",
        components=[_component(part, overlay) for part in parts],
        extra_workloads=[ref for ref in workloads if all(ref != part.spec.workload for part in parts)],
        database=_database(overlay.postgres) if overlay.postgres else None,
        journeys={
            name: Journey(
                roles=[part.role for part in parts if part.role not in TOOLS], is_long=one.long, requests=one.requests
            )
            for name, one in spec.journeys.items()
        },
        seed=spec.seed,
        data=spec.data,
        load_factor=spec.timing.visits_per_s * len(spec.journeys) / _USUAL_LOAD,
        customer_data={},
        connection_lifetime_s=_CONNECTION_LIFETIME_S,
        metric_names="[a-z]+_.*",
        alert_rules="",
        words=_words(spec, overlay),
        passwords={role: SecretField(secret=f"Secret/db-{role}", key="DB_PASSWORD") for role in _BATCH_ROLES},
    )


def _component(part: Component, overlay: Overlay) -> AppComponent:
    return AppComponent(
        name=part.name,
        role=part.role,
        workload=part.spec.workload,
        config=f"ConfigMap/{part.spec.config}" if part.spec.config else "",
        service=part.spec.service,
        selector=part.selector,
        port=part.port,
        replicas=part.replicas,
        protocol=part.protocol,
        is_datastore=part.spec.is_datastore and part.role != overlay.entry,
        calls=[overlay.components[callee].name for callee in part.spec.calls],
    )


def _database(part: Component) -> AppDatabase:
    postgres = part.spec.postgres
    assert postgres, "the overlay has picked it for that"
    role, password = (postgres.app or postgres.admin).user, postgres.admin.password
    return AppDatabase(
        workload=part.spec.workload,
        port=part.pod_ports[0],
        name=postgres.database,
        superuser=postgres.admin.user,
        password=SecretField(secret=f"Secret/{password.secret}", key=password.key),
        app_role=role,
        owner_role=role,
    )


def _words(spec: AppSpec, overlay: Overlay) -> TaskWords:
    paths = [request.path for one in spec.journeys.values() for request in one.requests if request.method == "GET"]
    inside = "`psql` in the database's pod connects as its superuser." if overlay.postgres else ""
    kept = ", ".join(spec.data)
    rule = f"No volume is lost, and all of this that was there or was accepted is stored unchanged: {kept}."
    return TaskWords(
        introduction=spec.description,
        noun="application",
        example_path=next((path for path in paths if "${" not in path), "/"),
        example_visit=f"`{next(iter(spec.journeys))}`",
        long_visit=" or ".join(f"`{name}`" for name, one in spec.journeys.items() if one.long),
        inside_pods=inside,
        notes=spec.notes,
        data=kept or "stored data",
        data_rules=rule if kept else "No volume is lost.",
    )
