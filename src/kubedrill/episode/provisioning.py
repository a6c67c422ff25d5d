"""Provisioning: fresh namespaces, with a shop, its observers and a workbench."""

import secrets

import trustme

from kubedrill.episode.changes import make_changes
from kubedrill.episode.stage import Stage
from kubedrill.errors import InputError, KubedrillError
from kubedrill.generation.manifests import render_for, shop_objects
from kubedrill.generation.rehearsal import fold, with_waits
from kubedrill.kube.api import NAMESPACE
from kubedrill.kube.fields import pointers_of
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.base import KubeObject, ref_of
from kubedrill.model.credentials import Credentials, GatewaySettings
from kubedrill.model.customers import Crowd
from kubedrill.model.dead_rules import dead_rules
from kubedrill.model.endpoints import GATEWAY_PORTS, urls
from kubedrill.model.kinds import SHOP_KINDS, is_rolled_out
from kubedrill.model.problems import ProblemsError
from kubedrill.model.shop import goods

_READY_S = 240


def credentials(stage: Stage) -> Credentials:
    if saved := stage.scratch.load("credentials.json", Credentials):
        return saved
    authority = trustme.CA(organization_name="Platform", organization_unit_name="Gateway")
    server = authority.issue_cert("gateway", "127.0.0.1", organization_name="Platform")
    made = Credentials(
        token=secrets.token_urlsafe(32),
        ca_pem=authority.cert_pem.bytes().decode(),
        server_pem=server.private_key_and_cert_chain_pem.bytes().decode(),
        passwords={user: secrets.token_hex(16) for user in ("app", "reports", "migrations")},
    )
    stage.scratch.save("credentials.json", made)
    return made


def provision(stage: Stage) -> None:
    plan, names, kubectl = stage.plan, stage.plan.namespaces, Kubectl()
    scenario, frontend = plan.scenario, plan.scenario.shop["frontend"]
    shop_url = f"http://{frontend.name}.{names.shop}.svc.cluster.local.:{frontend.port}"
    crowd = Crowd(
        shop_url=shop_url,
        seed=scenario.seed,
        visits_per_s=plan.usual_visits_per_s,
        peak_factor=plan.peak_factor,
        goods=goods(scenario.seed),
        rules=plan.rules,
        added_journeys={name: steps for fault in plan.faults.values() for name, steps in fault.journeys.items()},
    )
    settings = GatewaySettings(namespace=names.shop, seed=scenario.seed, conditions=plan.conditions)

    # A policy that was applied with kubectl has passed only the CRD's schema.
    if plan.conditions.approval and (problems := dead_rules(plan.conditions.approval, pointers_of)):
        raise InputError(f"the Episode's approval policy is wrong: {ProblemsError(problems)}")

    stage.mark("admitted")
    stage.say("starting the shop and its observers")
    kubectl.apply(render_for(plan, "namespaces", gateway_ports=GATEWAY_PORTS))
    kubectl.apply(
        render_for(
            plan,
            "observers",
            gateway_ports=GATEWAY_PORTS,
            namespace_uid=_existing(stage.api.get(NAMESPACE, names.observers))["metadata"]["uid"],
            credentials=credentials(stage),
            gateway_settings=settings.model_dump_json(),
            customers=crowd.model_dump_json(),
            shop_url=shop_url,
            remote_write=stage.spec().remote_write,
        )
    )
    objects, setup = fold(shop_objects(plan, credentials(stage).passwords), plan.setup)
    # Once the setup has begun, applying the shop again would undo it.
    if not stage.scratch.part("setup.json").exists():
        stage.shop.with_flags(f"--as={stage.team}").apply(objects)
    gateway = _existing(stage.api.get(SHOP_KINDS["Service"], "gateway", names.observers))
    kubectl.apply(render_for(plan, "workbench", gateway_ip=gateway["spec"]["clusterIP"], urls=urls("gateway")))
    make_changes(stage, "setup", with_waits(setup, [part.workload for part in scenario.shop.all()]))
    stage.wait("every pod is ready", lambda: unready(stage) or _unready_observer(stage), timeout_s=_READY_S)


def _existing(obj: KubeObject | None) -> KubeObject:
    if obj is None:
        raise KubedrillError("the observers' namespace was deleted while it was being filled")
    return obj


def unready(stage: Stage) -> str | None:
    ready = {ref_of(obj) for obj in stage.objects("Deployment", "StatefulSet") if is_rolled_out(obj)}
    waiting = [part.workload for part in stage.plan.scenario.shop.all() if part.workload not in ready]
    return f"{', '.join(waiting)} not ready" if waiting else None


def _unready_observer(stage: Stage) -> str | None:
    for namespace in (stage.plan.namespaces.observers, stage.plan.namespaces.workbench):
        for pod in stage.api.list(SHOP_KINDS["Pod"], namespace):
            for condition in pod["status"].get("conditions") or [{"type": "Ready", "status": "False"}]:
                if condition["type"] in ("Ready", "PodScheduled") and condition["status"] != "True":
                    return f"{namespace}/{ref_of(pod)} is not ready: {condition.get('message', 'not scheduled')}"
    return None
