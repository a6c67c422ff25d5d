from rich.console import Console

from kubedrill.cli.output.board import Board
from kubedrill.runner.job import outcome_of
from tests.report.results import result


def shown(board):
    screen = Console(width=80)
    with screen.capture() as captured:
        screen.print(board)
    return captured.get()


def test_the_board_shows_an_episodes_latest_step_until_it_finishes():
    board = Board(["a/1", "a/2"])
    assert board.step("a/1  Provisioning") and board.step("a/1  Verifying")
    assert "Verifying" in shown(board) and "Provisioning" not in shown(board)
    board.finished("a/1", result())
    assert shown(board) == "1 of 2 done, 1 solved\n"


def test_outcomes_and_other_lines_are_left_to_be_printed():
    outcomes = [outcome_of(one) for one in (result(), result(score=0), result(status="error", error="lost"))]
    lines = [*(f"a/1  {outcome}" for outcome in outcomes), "Pulling an image"]
    assert [line for line in lines if Board(["a/1"]).step(line)] == []
