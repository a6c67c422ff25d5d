"""Lists the releases of the shop that a Fault needs, each as its whole list of edits to the plain shop's source."""

from kubedrill.apps.shop.business import layer
from kubedrill.apps.shop.releases import harmless_release
from kubedrill.model.faults.consequences import CURRENT
from kubedrill.model.faults.spec import Edit, FaultSpec
from kubedrill.model.images import Images

# A Fault cannot name a release so, since its names have no spaces.
_NEXT, _HEALTHY, _HEALTHY_NEXT = "harmless next", "with no fault", "harmless next with no fault"


def edits_under(fault: FaultSpec, name: str) -> list[Edit]:
    """Returns the edits that come before those of one of the Fault's releases."""
    if not fault.consequences:
        return []
    return layer() if name == CURRENT else [*layer(), *fault.releases.get(CURRENT, [])]


def releases_of(fault: FaultSpec) -> dict[str, list[Edit]]:
    own = ({CURRENT: [], _NEXT: harmless_release()} if fault.consequences else {}) | fault.releases
    # A false alarm that resembles the Fault runs these.
    healthy = {_HEALTHY: layer(), _HEALTHY_NEXT: [*layer(), *harmless_release()]} if fault.consequences else {}
    return {name: [*edits_under(fault, name), *edits] for name, edits in own.items()} | healthy


def images_for(fault: FaultSpec, images: Images, *, is_injected: bool) -> Images:
    """Returns the images that the shop runs under a Fault with consequences. They hold the business."""
    releases, names = releases_of(fault), (CURRENT, _NEXT) if is_injected else (_HEALTHY, _HEALTHY_NEXT)
    shop, shop_next = (images.release(releases[name]) for name in names)
    return images.model_copy(update={"shop": shop, "shop_next": shop_next})
