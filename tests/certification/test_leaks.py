import pytest

from kubedrill.certification.leaks import leaked_marks, leaked_words
from kubedrill.model.faults.steps import Patch, Step
from tests.grading.records import PLAN, thing


def quota(name, second, manager="kubectl", **metadata):
    obj = thing("ResourceQuota", name)
    obj["metadata"] |= {"managedFields": [{"manager": manager, "time": f"2030-01-01T00:00:{second:02}Z"}], **metadata}
    return obj


STEADY = [quota("early", 0), quota("compute", 0), quota("late", 0)]


@pytest.mark.parametrize(
    "text",
    [
        "made by KubeDrill",
        "label: fault=1",
        "ShopChaosExperimentRunningForTooLong",
        "low-quota",
        "The quota is too low.",
        "injected",
    ],
)
def test_a_word_that_names_the_testbed_or_the_fault_is_found(text):
    (leak,) = leaked_words(PLAN, [("an event", text)])
    assert leak.startswith("an event says")


def test_a_word_that_a_random_token_spells_is_no_leak_and_hides_none():
    handle = "AQEBzWwaftRI0KuVm4tPkopf7q1rGgNqicHq+chaos9Zx0/uKqzTTb41mWnRcYd8eLp2Hs"
    assert list(leaked_words(PLAN, [("the trail", f'"ReceiptHandle": "{handle}=="')])) == []
    assert list(leaked_words(PLAN, [("a log", f"{handle} /usr/lib/python3/site-packages/kopf/x.py")])) == [
        "a log says 'kopf', in '… /usr/lib/python3/site-packages/kopf/x.py'"
    ]


def test_ordinary_words_are_not_leaks():
    assert list(leaked_words(PLAN, [("source", "default-deny; propagate.inject(headers)")])) == []


@pytest.mark.parametrize(
    ("cause", "leaks"),
    [
        (quota("compute", 20), []),
        (quota("compute", 5), ["is the first ResourceQuota to have changed"]),
        (quota("compute", 10), ["is the first ResourceQuota to have changed"]),
        (quota("compute", 30), ["is the last ResourceQuota to have changed"]),
        (quota("compute", 35), ["is the last ResourceQuota to have changed"]),
        (quota("compute", 20, manager="python"), ["is the only ResourceQuota with the field manager python"]),
        (quota("compute", 20, labels={"new": "yes"}), ["is the only ResourceQuota with the label new"]),
        (quota("compute", 20, annotations={"a": ""}), ["is the only ResourceQuota with the annotation a"]),
        (quota("compute", 20, ownerReferences=[{"kind": "", "name": ""}]), ["is the only ResourceQuota with an owner"]),
    ],
)  # fmt: skip
def test_a_cause_must_look_like_its_neighbours(cause, leaks):
    found = leaked_marks(PLAN, STEADY, [quota("early", 10), cause, quota("late", 30)])
    assert [leak.removeprefix("ResourceQuota/compute ") for leak in found] == leaks


def test_a_cause_may_not_have_the_highest_generation():
    paged = [quota("early", 10, generation=2), quota("compute", 20, generation=3), quota("late", 30, generation=2)]
    assert list(leaked_marks(PLAN, STEADY, paged)) == [
        "ResourceQuota/compute has the highest generation of any ResourceQuota"
    ]


@pytest.mark.parametrize(
    ("pointer", "labels", "leaks"),
    [
        ("/spec/hard", {"chart": "1"}, []),
        ("/spec/hard", {"chart": "1", "new": "yes"}, ["new"]),
        ("/metadata/labels/chart", {"chart": "1"}, ["chart"]),
    ],
)
def test_an_app_keeps_the_marks_of_its_authors_and_none_of_the_faults(pointer, labels, leaks):
    healthy = quota("compute", 0, labels={"chart": "1"})
    setup = [Step(patch=Patch(object="ResourceQuota/compute", set={pointer: "1"}))]
    app = PLAN.app.model_copy(update={"name": "blog", "objects": [healthy]})
    paged = [quota("early", 10), quota("compute", 20, labels=labels), quota("late", 30)]
    found = leaked_marks(PLAN.model_copy(update={"app": app, "setup": setup}), [STEADY[0], healthy, STEADY[2]], paged)
    assert [leak.split()[-1] for leak in found] == leaks
