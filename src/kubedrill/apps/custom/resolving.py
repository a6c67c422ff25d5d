"""Turns an App into the application of one episode, or raises ProblemsError with paths within its spec."""

from collections.abc import Mapping, Sequence

from kubedrill import assets
from kubedrill.apps.custom.components import Component, component_in
from kubedrill.apps.custom.confining import NAMESPACE, confine, containers_of, replaced
from kubedrill.apps.custom.description import describe
from kubedrill.apps.custom.overlay import TOOLS, Overlay, tools_beside
from kubedrill.apps.custom.references import broken_references
from kubedrill.apps.custom.secrets import blanked, secret_texts
from kubedrill.apps.custom.values import component_values, targets_among
from kubedrill.apps.resolved import NoiseSource, ResolvedApp, Values
from kubedrill.model.apps.spec import AppSpec
from kubedrill.model.base import KubeObject, ref_of
from kubedrill.model.episode import Namespaces
from kubedrill.model.images import REGISTRY, Images, mirror_repository
from kubedrill.model.objects import by_ref, pod_template
from kubedrill.model.problems import Problem, ProblemsError
from kubedrill.model.resources import AppResource


def objects_of(spec: AppSpec, namespace: str = NAMESPACE) -> list[KubeObject]:
    """Returns the App's own objects for a namespace, with the values of its Secrets."""
    if spec.source.objects is None:
        advice = "`kubedrill up --app FILE` renders the source, mirrors its images and applies the App"
        raise ProblemsError([Problem(("source",), f"the operator takes only source.objects. {advice}")])
    confined = confine(spec.source.objects, spec.drop)
    if confined.refusals:
        raise ProblemsError([Problem(("source",), refusal) for refusal in confined.refusals])
    return replaced(confined.objects, NAMESPACE, namespace)


def resolve_custom(
    app: AppResource, namespaces: Namespaces, images: Images, mirrored: Mapping[str, str]
) -> ResolvedApp:
    """`mirrored` gives the cluster's name for each image. One that it lacks gets a name that is made up."""
    spec, own = app.spec, objects_of(app.spec, namespaces.shop)
    for container in (container for obj in own for container in containers_of(obj)):
        image = container["image"]
        container["image"] = mirrored.get(image, f"{REGISTRY}/{mirror_repository(app.name, image)}:0")
    _label(own, [part.workload for part in spec.components.values()])
    components = _components(spec, own)
    tools, beside = tools_beside(own, images)
    overlay = Overlay({part.role: part for part in [*components, *tools]}, spec.entry, [*own, *beside])
    added = [*beside, *overlay.rendered(namespaces)]
    if taken := sorted(by_ref(own).keys() & by_ref(added).keys()) + sorted(spec.components.keys() & TOOLS):
        raise ProblemsError([Problem(("source",), f"kubedrill needs the name {ref} for itself") for ref in taken])
    objects = by_ref([*map(blanked, own), *added])
    targets, of_tools = (targets_among(overlay, roles, objects) for roles in (spec.components, TOOLS))
    values: Values = {
        "shop.namespace": namespaces.shop,
        "shop.monitoring": namespaces.observers,
        "shop.image": images.shop,
        "shop.nextImage": images.shop_next,
        "shop.quota": "compute",
        "shop.quotaMi": overlay.quota_mi,
        "shop.quotaPods": overlay.quota_pods,
        "shop.defaultMi": overlay.default_mi,
        "shop.claims": str(len(overlay.claim_sizes)),
    }
    return ResolvedApp(
        app=describe(app, overlay).model_copy(update={"objects": list(objects.values())}),
        values=values | component_values(overlay, targets),
        targets=targets,
        renames={},
        noise=[
            NoiseSource(assets.SHOP / "noise.yaml", of_tools),
            NoiseSource(assets.OVERLAY / "noise.yaml", targets),
        ],
        history=NoiseSource(assets.SHOP / "history.yaml", of_tools),
    )


def _label(objects: Sequence[KubeObject], components: Sequence[str]) -> None:
    """Gives every pod the label by which logs are found, and marks those that are of no component, such as hooks."""
    for obj in objects:
        # A patch can add a label only to a map that is there.
        obj["metadata"]["labels"] = obj["metadata"].get("labels") or {}
        if template := pod_template(obj):
            labels = template.setdefault("metadata", {}).setdefault("labels", {})
            labels.setdefault("app", obj["metadata"]["name"][:63].rstrip("-."))
            if ref_of(obj) not in components:
                labels["platform.internal/upkeep"] = "true"


def _components(spec: AppSpec, objects: list[KubeObject]) -> list[Component]:
    """Returns the components with the entry first, or raises all of the spec's problems at once."""
    problems, found = list(broken_references(spec, secret_texts(objects))), []
    for role, part in spec.components.items():
        try:
            found.append(component_in(by_ref(objects), role, part))
        except ProblemsError as error:
            problems += [problem.under("components", role) for problem in error.problems]
    if problems:
        raise ProblemsError(problems)
    return sorted(found, key=lambda part: part.role != spec.entry)
