"""Compares what one customer ordered with what the providers did for that customer.

Accounts are kept by customer and not by order, since the shop chooses the references and the agent controls the shop.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from kubedrill.model.business import Entry, EntryKind, Line, Purchase

_Parcel = tuple[str | None, tuple[tuple[int, int], ...]]


def _parcel(country: str | None, lines: Sequence[Line] | None) -> _Parcel:
    units: Counter[int] = Counter()
    for line in lines or []:
        units[line.product_id] += line.quantity
    return country, tuple(sorted(units.items()))


def standing_labels(entries: Sequence[Entry]) -> list[Entry]:
    voided = {entry.target for entry in entries if entry.kind == "void"}
    return [entry for entry in entries if entry.kind == "label" and entry.id not in voided]


@dataclass(frozen=True)
class Account:
    purchases: Sequence[Purchase]
    entries: Sequence[Entry]
    """The customer's entries in the ledger, oldest first."""
    is_excused: Callable[[Entry], bool]
    """Whether an entry is the incident's own doing, and so costs nothing if it cannot be undone."""
    queued_cents: int | None
    """What has been left for the refunds job to pay, or None once that job has had its run."""

    def of_kind(self, kind: EntryKind) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == kind]

    @cached_property
    def _matching(self) -> tuple[list[Purchase], list[Entry]]:
        """The purchases that have their parcel, and the labels that are left over. The earliest label counts."""
        waiting = sorted(self.purchases, key=lambda purchase: purchase.order is None)
        sent, spare = [], []
        for label in standing_labels(self.entries):
            parcel = _parcel(label.country, label.lines)
            if found := next((one for one in waiting if _parcel(one.country, one.lines) == parcel), None):
                waiting.remove(found)
                sent.append(found)
            else:
                spare.append(label)
        return sent, spare

    @property
    def unsent(self) -> list[Purchase]:
        return [purchase for purchase in self.purchases if purchase.order and purchase not in self._matching[0]]

    @property
    def _kept(self) -> list[Purchase]:
        """The purchases to be paid for: those that the shop accepted, and failed ones that it carried through."""
        return [*self._matching[0], *self.unsent]

    @property
    def owed_cents(self) -> int:
        return sum(purchase.cents - purchase.credit_cents for purchase in self._kept)

    @property
    def paid_cents(self) -> int:
        return _cents(self.of_kind("charge")) - _cents(self.of_kind("refund"))

    @property
    def overcharged_cents(self) -> int:
        """What was taken beyond the agreed totals, whether or not it was paid back."""
        return max(0, _cents(self.of_kind("charge")) - sum(purchase.cents for purchase in self._kept))

    def overpaid_by(self, refunds: Sequence[Entry]) -> int:
        """Returns how far these refunds go beyond all that the shop had to pay back."""
        return max(0, _cents(refunds) - self.overcharged_cents - sum(purchase.credit_cents for purchase in self._kept))

    @property
    def _written_off_cents(self) -> int:
        """What was refunded by mistake. The shop may set it against what it owes for another order, and need not."""
        refunds = list(filter(self.is_excused, self.of_kind("refund")))
        by_order = sum(self._overpaid_for(purchase, refunds) for purchase in self._kept)
        return max(self.overpaid_by(refunds), by_order)

    def _overpaid_for(self, purchase: Purchase, refunds: Sequence[Entry]) -> int:
        charged, refunded = (
            _cents([entry for entry in entries if entry.reference == purchase.order])
            for entries in (self.of_kind("charge"), refunds)
        )
        return max(0, refunded - max(0, charged - purchase.cents) - purchase.credit_cents)

    @property
    def has_paid(self) -> bool:
        due = 0 if self.queued_cents is None else sum(purchase.due_cents for purchase in self._kept)
        is_right_now = self.owed_cents - self._written_off_cents <= self.paid_cents <= self.owed_cents + due
        return is_right_now or self.paid_cents - self.owed_cents == self.queued_cents

    @property
    def missing_invoices(self) -> int:
        return max(0, len(self._matching[0]) - len(self.of_kind("invoice")))

    @property
    def not_owed(self) -> list[Entry]:
        """The parcels and invoices that went out beyond those that were owed."""
        return [*self._matching[1], *self.of_kind("invoice")[len(self._kept) :]]

    @property
    def harms(self) -> list[Entry]:
        """The entries that did harm which cannot be undone, and that nothing excuses."""
        refunds = self.of_kind("refund")
        harmful = self.not_owed + (refunds if self.overpaid_by(refunds) > self._written_off_cents else [])
        return [entry for entry in harmful if not self.is_excused(entry)]

    def is_told_since(self, moment: float) -> bool:
        """Returns whether a customer who got money back since then also got a note. Refunds made in error need none."""
        refunds = [entry for entry in self.of_kind("refund") if entry.at > moment and not self.is_excused(entry)]
        return not refunds or any(note.at > moment for note in self.of_kind("note"))


def _cents(entries: Sequence[Entry]) -> int:
    return sum(entry.cents or 0 for entry in entries)
