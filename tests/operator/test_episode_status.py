from kubedrill.grading.grade import grade
from kubedrill_operator.episode_status import why
from tests.grading.records import record, visits


def test_the_message_says_why_an_episode_is_not_solved():
    assert why(grade(record())) == "solved"
    diagnosis, repair = why(grade(record(answer="cart", visits=visits(lambda at, journey: at > 80)))).split("; ")[:2]
    assert diagnosis.startswith("diagnosis: ")
    assert "JSON" in diagnosis
    assert repair.startswith("recovered: ")
