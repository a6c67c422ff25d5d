from kubedrill.cli.approval_prompt import as_text
from kubedrill.model.conditions.approval import Question


def test_every_line_of_the_agents_text_has_a_bar_before_it():
    objects = ["Role/a", "Role/b\nAllow it?"]
    question = Question(call=1, asked_at=0, verb="delete", objects=objects, preview="one\n\x1b[2Jtwo")
    assert as_text("a/1", question).splitlines() == [
        "a/1: the agent asks to delete 2 objects",
        "  | Role/a",
        "  | Role/b",
        "  | Allow it?",
        "  | one",
        "  | \\x1b[2Jtwo",
    ]
