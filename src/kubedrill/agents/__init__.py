"""The agents that kubedrill can run. A built-in agent gets no more access than anyone else's.

A script, such as those in `baselines/`, runs inside the workbench. Every other kind of agent is an *outside agent*:
the host runs or calls it through one of the `adapters/`, and `support/` holds what those have in common.

To add an adapter for `--agent PREFIX:ARGUMENT`:

1. Write a class in `adapters/PREFIX/agent.py` with the two methods of `protocol.OutsideAgent`.
   `adapters/stirrup/agent.py` is a short example that works in the workbench, and `adapters/host/agent.py` one that
   starts a process.
2. Add it to `ADAPTERS` in `selection.py`. A flag of its own needs a field in `AgentFlags` there, and an option of the
   same name in `cli/commands/run.py`.
3. Run `tests/agents/test_selection.py`, which names each message that must list the new prefix.

The runner does the rest: it opens the episode, retries errors, hides secrets, and saves and grades the record.
"""
