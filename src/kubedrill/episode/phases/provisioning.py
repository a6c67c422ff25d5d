"""The Provisioning phase creates an episode's namespaces, with the application, its observers and a workbench."""

import secrets

import trustme

from kubedrill.apps.custom.secrets import secret_texts
from kubedrill.episode import cloud_account
from kubedrill.episode.business import opening
from kubedrill.episode.context import EpisodeContext
from kubedrill.episode.evidence import state
from kubedrill.episode.readiness import unready
from kubedrill.episode.steps import make_changes
from kubedrill.errors import InputError, KubedrillError
from kubedrill.files.atomic import write_whole
from kubedrill.kube.api import NAMESPACE
from kubedrill.kube.fields import pointers_of
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.app import App, AppComponent
from kubedrill.model.base import KubeObject, ref_of
from kubedrill.model.cloud.names import ON_CALL
from kubedrill.model.objects import SHOP_KINDS
from kubedrill.model.observers.credentials import Credentials, GatewaySettings
from kubedrill.model.observers.endpoints import AWS_PORT, GATEWAY_PORTS, urls
from kubedrill.model.observers.load import LoadConfig
from kubedrill.model.problems import ProblemsError
from kubedrill.planning.folding import fold, with_waits
from kubedrill.planning.rendering.manifests import render_for
from kubedrill.planning.validation.dead_rules import dead_rules
from kubedrill.scoring.entities import OFFSPRING

_READY_S = 240


def credentials(context: EpisodeContext) -> Credentials:
    """Returns the episode's credentials. They are made once, and kept outside the record for a restarted operator."""
    if saved := context.scratch.load("credentials.json", Credentials):
        return saved
    authority = trustme.CA(organization_name="Platform", organization_unit_name="Gateway")
    server = authority.issue_cert("gateway", "127.0.0.1", organization_name="Platform")
    cloud = context.plan.app.cloud
    made = Credentials(
        token=secrets.token_urlsafe(32),
        ca_pem=authority.cert_pem.bytes().decode(),
        server_pem=server.private_key_and_cert_chain_pem.bytes().decode(),
        passwords={name: secrets.token_hex(16) for name in context.plan.app.passwords},
        aws=cloud.variables(ON_CALL, secrets.token_hex(20)) if cloud else {},
    )
    context.scratch.save("credentials.json", made)
    return made


def provision(context: EpisodeContext) -> None:
    # A policy that was applied with kubectl has passed only the CRD's schema.
    if (policy := context.plan.conditions.approval) and (problems := dead_rules(policy, pointers_of)):
        raise InputError(f"the Episode's approval policy is wrong: {ProblemsError(problems)}")
    with context.admission.burst(context.sleep):
        _build(context)


def _build(context: EpisodeContext) -> None:
    plan, names, kubectl = context.plan, context.plan.namespaces, Kubectl()
    load = LoadConfig.of(plan, secret_texts(context.app_secrets()))
    settings = GatewaySettings(
        namespace=names.shop, seed=plan.scenario.seed, conditions=plan.conditions, cloud=plan.app.cloud
    )

    context.mark("admitted")
    context.say(f"starting the {context.noun} and its observers")
    kubectl.apply(render_for(plan, "namespaces", gateway_ports=GATEWAY_PORTS))
    kubectl.apply(
        render_for(
            plan,
            "observers",
            gateway_ports=GATEWAY_PORTS,
            namespace_uid=_existing(context.api.get(NAMESPACE, names.observers))["metadata"]["uid"],
            credentials=credentials(context),
            gateway_settings=settings.model_dump_json(),
            customers=load.model_dump_json(),
            shop_url=load.shop_url,
            remote_write=context.spec().remote_write,
        )
    )
    gateway = _existing(context.api.get(SHOP_KINDS["Service"], "gateway", names.observers))
    variables = urls("gateway") | credentials(context).aws_variables("gateway", AWS_PORT)
    kubectl.apply(render_for(plan, "workbench", gateway_ip=gateway["spec"]["clusterIP"], urls=variables))
    objects = plan.app.objects_with(credentials(context).passwords, context.app_secrets())
    objects, setup = fold(objects, [step for step in plan.setup if not step.aws])
    # Once the setup has begun, applying the shop again would undo it.
    if not context.scratch.part("setup.json").exists():
        _start_shop(context, objects)
    make_changes(context, "setup", with_waits(setup, [part.workload for part in plan.app.components]))
    context.wait_for_pods(
        "every pod is ready", lambda: unready(context) or _unready_observer(context), timeout_s=_READY_S
    )


def _start_shop(context: EpisodeContext, objects: list[KubeObject]) -> None:
    """Applies the shop's objects, and holds back the workloads that must wait for the tables and the providers."""
    app, team = context.plan.app, context.shop_as_team
    if not app.is_shop:
        team.apply(objects)
        if app.database:
            _add_batch_roles(context)
        return
    early = [part.workload for part in app.components if not _waits(app, part)]
    later = [obj for obj in objects if obj["kind"] in OFFSPRING and ref_of(obj) not in early]
    team.apply(obj for obj in objects if obj not in later)
    _make_tables(context)
    if app.business or app.cloud:
        context.wait_for_pods("the observers are ready", lambda: _unready_observer(context), timeout_s=_READY_S)
    if app.business:
        opening.open_providers(context, credentials(context).passwords)
    if app.cloud:
        cloud_account.open_account(context, app.cloud, credentials(context))
    team.apply(later)


def _waits(app: App, part: AppComponent) -> bool:
    """A business's sweeps would find no tables, and a queue's consumer no queue. Other services wait for customers."""
    return not part.is_datastore and bool(app.business or (app.cloud and part.role in app.cloud.access_keys))


def _make_tables(context: EpisodeContext) -> None:
    database, owner = context.plan.app.postgres, context.plan.app.postgres.owner_role
    context.wait_for_pods("the database is ready", lambda: unready(context, [database.workload]), timeout_s=_READY_S)
    if not context.scratch.part("filled").exists():
        # A restarted operator may find the tables half made.
        afresh = f"DROP OWNED BY {owner} CASCADE; GRANT CREATE ON SCHEMA public TO {owner}"
        state.query(context, f"{afresh}; SET ROLE {owner};\n{database.tables_sql}")
        if context.plan.has_business:
            opening.make_past(context)
        write_whole(context.scratch.part("filled"), "")


def _add_batch_roles(context: EpisodeContext) -> None:
    """Gives an App's database the roles that the shop's has for reports and migrations."""
    database, passwords = context.plan.app.postgres, credentials(context).passwords
    sql = "".join(
        f"DO $$ BEGIN CREATE ROLE {role}; EXCEPTION WHEN duplicate_object THEN NULL; END $$;"
        f"ALTER ROLE {role} LOGIN PASSWORD '{passwords[role]}'; GRANT \"{rights}\" TO {role};"
        for role, rights in {"reports": "pg_read_all_data", "migrations": database.owner_role}.items()
    )

    def refusal() -> str | None:
        try:
            state.query(context, sql)
        except state.SqlError as error:
            return str(error)
        return None

    # A server's pod may be ready while its image's own script is still making the roles.
    context.wait_for_pods(
        "the database lets postgres.admin in",
        lambda: unready(context, [database.workload]) or refusal(),
        timeout_s=_READY_S,
    )


def _existing(obj: KubeObject | None) -> KubeObject:
    if obj is None:
        raise KubedrillError("the observers' namespace was deleted while it was being filled")
    return obj


def _unready_observer(context: EpisodeContext) -> str | None:
    for namespace in (context.plan.namespaces.observers, context.plan.namespaces.workbench):
        for pod in context.api.list(SHOP_KINDS["Pod"], namespace):
            for condition in pod["status"].get("conditions") or [{"type": "Ready", "status": "False"}]:
                if condition["type"] in ("Ready", "PodScheduled") and condition["status"] != "True":
                    return f"{namespace}/{ref_of(pod)} is not ready: {condition.get('message', 'not scheduled')}"
    return None
