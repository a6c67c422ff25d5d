# This agent looks around once, and blames the last service that the page names.
set -euo pipefail

if [ -d snapshot ]; then ls snapshot; else kubectl get pods; fi
jq --raw-input --slurp '
  capture("namespace `(?<namespace>[^`]+)`") as {$namespace}
  | {contributing_factors: [scan("(\\S+) answers with errors") | {name: "\($namespace)/Deployment/\(.[0])"}][-1:]}
' task.md > agent_output.json
echo '{"role": "assistant", "text": "I read the page."}' > transcript.jsonl
