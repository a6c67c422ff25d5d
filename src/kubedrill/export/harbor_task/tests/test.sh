#!/bin/bash
# -I keeps whatever the agent left in its folder or its environment from being imported.
set -eu
exec python3 -I /tests/verify.py /incident/agent_output.json /logs/verifier/reward.txt
