import asyncio

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from kubedrill.model.business import Line, OrderRow, ProvidersSetup, ProviderTerms, Terms
from kubedrill.model.faults.steps import ProviderChange
from kubedrill.observers.providers.api import Providers
from kubedrill.observers.providers.ledger import Charge, Label, Ledger, Refund, RefusedError, Void

NAMES = ("cards", "parcels", "mail")
OWN = ProviderTerms(title="Tillstone", key_window_h=1, page_size=2, lag_s=20, pages_per_s=5)
TERMS = Terms(providers=dict.fromkeys(NAMES, OWN), pickup_s=45, tells_customers=False)
CHARGE = Charge(reference="order", customer="ann", cents=500)
LABEL = Label(reference="order", customer="ann", country="DE", lines=[Line(product_id=1, quantity=1)])


@pytest.fixture
def saved():
    return []


@pytest.fixture
def ledger(saved):
    return Ledger(TERMS, [], saved.append)


def test_a_key_is_honoured_for_its_window_and_across_a_restart(ledger, saved):
    first = ledger.post("cards", CHARGE, "key", "shop", 0)
    restarted = Ledger(TERMS, list(saved), saved.append)
    assert restarted.post("cards", CHARGE, "key", "console", 3599) == first
    assert restarted.post("cards", CHARGE, "key", "shop", 3600) != first
    assert len(saved) == 2


def test_no_more_is_refunded_than_was_charged(ledger):
    charge = ledger.post("cards", CHARGE, None, "shop", 0)
    assert ledger.post("cards", Refund(charge=charge.id, cents=300), None, "console", 1).customer == "ann"
    with pytest.raises(RefusedError, match="only 200 cents"):
        ledger.post("cards", Refund(charge=charge.id, cents=201), None, "console", 2)


def test_a_label_is_voided_once_and_only_before_its_pickup(ledger):
    early, late = (ledger.post("parcels", LABEL, None, "shop", 0) for _ in range(2))
    ledger.post("parcels", Void(label=early.id), None, "console", 45)
    for label, reason in ((early, "already void"), (late, "picked up")):
        with pytest.raises(RefusedError, match=reason):
            ledger.post("parcels", Void(label=label.id), None, "console", 46)


def test_a_statement_is_late_by_no_more_than_its_lag(ledger):
    made = [ledger.post("cards", CHARGE, None, "shop", 0) for _ in range(200)]
    assert 0 < len(ledger.statement("cards", None, 5)) < 200
    assert ledger.statement("cards", None, 20) == made
    assert ledger.statement("cards", made[197].id, 20) == made[198:]
    assert ledger.statement("mail", None, 20) == []


def test_colleagues_make_only_what_an_order_lacks(ledger, saved):
    order = OrderRow(id="order", customer="ann", country="DE", total_cents=500, lines=LABEL.lines)
    ledger.post("cards", CHARGE, "key", "shop", 0)
    assert [ledger.finish(order, 1), ledger.finish(order, 2)] == [True, False]
    assert [(one.kind, one.by) for one in saved] == [("charge", "shop"), ("label", "console"), ("invoice", "console")]


def call(ledger, caller, *requests, changes=None):
    """Makes (method, path, options) requests, and returns each reply's status and body."""
    setup = ProvidersSetup(terms=TERMS, tokens=dict.fromkeys(NAMES, "token"), ledger=[], handbook="", database_url="")

    async def main():
        app = web.Application()
        app.add_routes(Providers(setup, ledger, changes or {}).routes(caller))
        async with TestClient(TestServer(app)) as client:
            replies = [await client.request(method, path, **options) for method, path, options in requests]
            return [(one.status, await (one.json() if "json" in one.content_type else one.text())) for one in replies]

    return asyncio.run(main())


def test_the_shop_needs_its_token_and_a_lost_reply_has_still_charged(ledger, saved):
    body, changes = {"json": CHARGE.model_dump()}, {"cards": ProviderChange(name="cards", lost_replies=1)}
    requests = [
        ("POST", "/cards/charges", body | {"headers": {"Authorization": f"Bearer {t}"}}) for t in ("no", "token")
    ]
    assert [status for status, _ in call(ledger, "shop", *requests, changes=changes)] == [401, 504]
    assert [entry.by for entry in saved] == ["shop"]


@pytest.mark.parametrize(
    ("body", "says"),
    [(b"{", "JSON"), (b'{"reference": "a", "customer": "b", "cents": -5}', "cents"), (b"\xff", "JSON")],
)
def test_a_wrong_request_says_why_and_makes_no_entry(ledger, saved, body, says):
    ((status, reply),) = call(ledger, "console", ("POST", "/cards/charges", {"data": body}))
    assert (status, saved) == (400, [])
    assert says in reply["error"]


def test_a_statement_is_paged_and_throttled_as_its_documentation_says(ledger):
    made = [ledger.post("cards", CHARGE, None, "shop", 0) for _ in range(3)]
    paths = ["/cards", "/cards/statement", f"/cards/statement?after={made[1].id}", "/cards/statement?limit=9"]
    (_, docs), (_, first), (_, second), (wrong, _) = call(ledger, "console", *(("GET", path, {}) for path in paths))
    assert "2 to a page" in docs
    assert (first["next"], second["next"], len(second["entries"]), wrong) == (made[1].id, None, 1, 400)
    assert 429 in {status for status, _ in call(ledger, "console", *[("GET", "/cards/statement", {})] * 60)}
