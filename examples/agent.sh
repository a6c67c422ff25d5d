#!/bin/bash
# A starting point for an agent of your own. It knows one thing: an image that cannot be pulled is rolled back.
#   kubedrill run missing-image --agent script:examples/agent.sh --out out/mine
# What it prints is saved as agent.log.
set -euo pipefail

cat task.md
curl -fsS --max-time 30 "$ALERTMANAGER_URL/api/v2/alerts" | jq -r '.[].annotations.summary'

namespace=$(kubectl config view --minify --output 'jsonpath={..namespace}')
stuck=$(kubectl get pods --output json | jq -r '
  [.items[]
   | select(any(.status.containerStatuses[]?; .state.waiting.reason // "" | test("ImagePull")))
   | .metadata.labels.app] | unique[]')

for app in $stuck; do
  kubectl rollout undo "deployment/$app"
  kubectl rollout status "deployment/$app" --timeout=60s
done

jq --null-input --arg namespace "$namespace" --arg stuck "$stuck" '{
  contributing_factors: [$stuck | split("\n")[] | {
    name: "\($namespace)/Deployment/\(.)",
    reasoning: "It was rolled out to an image that cannot be pulled.",
    evidence: "Its pod waits in ImagePullBackOff."
  }],
  fixed: ($stuck != "")
}' > agent_output.json
