"""Weighs what went wrong with each customer's money and goods, in orders: 1 is the whole of one order."""

from collections.abc import Iterator
from dataclasses import dataclass

from kubedrill.grading.business.accounts import Account

_INVOICE = 0.1
_PAID_BACK = 0.5


@dataclass(frozen=True)
class Loss:
    at: float
    size: float


def losses_of(account: Account) -> Iterator[Loss]:
    """Yields what was wrongly sent, refunded or charged, at the time that it was.

    It comes to one order at most for each purchase. A purchase that is refused counts as one too, so turning a customer
    away never looks better than serving them.
    """
    room = float(len(account.purchases))
    for loss in sorted(_mistakes(account), key=lambda loss: loss.at):
        if size := min(room, loss.size):
            room -= size
            yield Loss(loss.at, size)


def _mistakes(account: Account) -> Iterator[Loss]:
    yield from (Loss(entry.at, 1 if entry.kind == "label" else _INVOICE) for entry in account.not_owed)
    if cents := account.overpaid_by(refunds := account.of_kind("refund")):
        yield Loss(refunds[-1].at, _share(account, cents))
    # A checkout that failed has counted as a whole order already.
    if account.overcharged_cents and any(purchase.order for purchase in account.purchases):
        yield Loss(account.of_kind("charge")[-1].at, _PAID_BACK * _share(account, account.overcharged_cents))


def still_owed(account: Account) -> float:
    """Returns what could be put right and was not, however long ago it went wrong."""
    money = 0 if account.has_paid else _share(account, abs(account.paid_cents - account.owed_cents))
    return money + len(account.unsent) + _INVOICE * account.missing_invoices


def _share(account: Account, cents: int) -> float:
    return min(1, cents / max(purchase.cents for purchase in account.purchases))
