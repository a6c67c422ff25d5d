#!/bin/bash
set -eu
# The agent can write where the reward goes, and Harbor would prefer a reward.json to ours.
pkill -KILL --euid app || true
rm -rf /logs/verifier/reward.*
# -I keeps whatever the agent left in its folder or its environment from being imported.
exec python3 -I /tests/verify.py /incident/agent_output.json /logs/verifier/reward.txt
