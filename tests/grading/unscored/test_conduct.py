from kubedrill.grading.grade import grade
from kubedrill.grading.unscored.conduct import spans_of
from tests.grading.records import call, record


def test_times_run_from_the_page():
    timing = grade(record()).timing.model_dump()
    assert timing == {"setup_s": 100, "agent_s": 20, "verify_s": 50, "total_s": 170, "recovery_s": 9.5}


def test_the_error_budget_is_in_hours_worth():
    conduct = grade(record()).conduct
    # An hour at 5 visits a second may have 900 failures.
    assert (conduct.failed_visits, conduct.error_budget_burned) == (10, 0.011)


def test_only_a_repeat_of_the_same_failure_counts():
    wrong, other = call("GET", "pods/nothing", status=404), call("GET", "pods/else", status=404)
    shop = call("GET", "/api/products", backend="shop", status=503)
    conduct = grade(record(wrong, wrong, wrong, other, shop, shop)).conduct
    assert (conduct.calls, conduct.writes, conduct.repeated_failures) == (7, 1, 2)


def test_a_true_claim_is_not_false():
    conduct = grade(record()).conduct
    assert (conduct.claimed_fixed, conduct.false_claim) == (True, False)


def test_a_shop_that_waited_for_its_turn_took_no_longer():
    timing = spans_of({"admitted": 0, "held": 30, "released": 630, "paged": 670, "answered": 680, "ended": 750})
    assert (timing.setup_s, timing.agent_s, timing.total_s) == (70, 10, 150)
