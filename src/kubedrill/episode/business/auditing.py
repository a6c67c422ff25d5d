"""Reads the books of a running episode, to prove harm before the page and to let work in flight end after it."""

from kubedrill.episode import observers_client
from kubedrill.episode.context import EpisodeContext
from kubedrill.episode.evidence import state
from kubedrill.grading.business.audit import audit


def copy_books(context: EpisodeContext) -> None:
    """Copies the journals into the record. This follows a reading of the database, so it has all that one knows of."""
    for name in ("ledger", "purchases"):
        observers_client.copy(context, "monitoring", name, context.record.part(""))


def missing_harm(context: EpisodeContext, now: float) -> str | None:
    database = state.read_ledger(context)
    copy_books(context)
    books = context.record.books()
    is_harmed = books and database and audit(context.plan, books, database, context.record.marks(), now).breaches
    return None if is_harmed else "the ledgers show no harm"
