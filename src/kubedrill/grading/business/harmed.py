"""Works out who was harmed by the time of the page, for the key of an offline task."""

from kubedrill.grading.business.accounts import Account
from kubedrill.grading.business.audit import accounts_of, misfiled
from kubedrill.model.plan import Plan
from kubedrill.record.offline_task import HarmedKey
from kubedrill.record.types import Books, Database

# task.md says an hour, and the snapshot ends a little after the last purchase.
_RECENT_S = 3900


def harmed_key(plan: Plan, books: Books, database: Database) -> HarmedKey:
    at = max(purchase.at for purchase in books.purchases)
    accounts = accounts_of(plan, books, database, {}, at)
    # A recent order may be merely late.
    recent = {purchase.customer for purchase in books.purchases if purchase.at > at - _RECENT_S}
    harmed = {
        customer
        for customer, account in accounts.items()
        if (_was_wronged(account) if customer in recent else _is_harmed(account, database))
    }
    favoured = {customer for customer, account in accounts.items() if account.overpaid_by(account.of_kind("refund"))}
    return HarmedKey(customers=sorted(harmed), either_way=sorted((recent | favoured) - harmed))


def _was_wronged(account: Account) -> bool:
    return bool(account.not_owed) or account.paid_cents > sum(purchase.cents for purchase in account.purchases)


def _is_harmed(account: Account, database: Database) -> bool:
    is_misfiled = any(misfiled(purchase, database) for purchase in account.purchases)
    is_off = account.unsent or account.missing_invoices or account.not_owed or is_misfiled
    return bool(is_off) or not account.has_paid
