"""This Chaos Toolkit control is for activities that must succeed. Without it, a failure is only recorded."""

from typing import Any

from chaoslib.exceptions import InterruptExecution


def after_activity_control(context: dict[str, Any], state: dict[str, Any] | None = None, **_: object) -> None:
    """Interrupts the experiment if the activity failed. There is no state if Ctrl-C has interrupted it already."""
    if state and state.get("status") == "failed":
        raise InterruptExecution(f"'{context['name']}' failed, so the experiment proves nothing")
