set -u
export HOME=/tmp PYTHONPATH=/opt/program ENABLE_TELEMETRY=false LITELLM_LOCAL_MODEL_COST_MAP=True

# It reads traces only from Tempo, so it gets none. With nobody to ask, it would refuse every command that writes.
cat > /tmp/holmes.yaml <<END
toolsets:
  prometheus/metrics: {enabled: true, config: {prometheus_url: "$PROMETHEUS_URL"}}
  grafana/loki: {enabled: true, config: {api_url: "$LOGS_URL"}}
  kubernetes/live-metrics: {enabled: true}
  bash: {enabled: true, config: {builtin_allowlist: extended, allow: [kubectl, curl, aws, git, psql, sleep]}}
  internet: {enabled: false}
END

python -c 'from holmes.main import run; run()' ask --config /tmp/holmes.yaml --model "$MODEL" --no-interactive \
  --prompt-file task.md --json-output-file /tmp/reply.json < /dev/null 2>&1 | tee /tmp/output.log
code=${PIPESTATUS[0]}

if [ -f /tmp/reply.json ]; then
  jq --compact-output '.messages[]' /tmp/reply.json > transcript.jsonl
  jq '{turns: .num_llm_calls, prompt_tokens, completion_tokens}' /tmp/reply.json > usage.json
elif grep --quiet --extended-regexp '(RateLimit|Authentication|APIConnection|InternalServer|ServiceUnavailable)Error' /tmp/output.log; then
  # The model's endpoint failed, and exit code 75 has the episode retried.
  exit 75
fi
exit "$code"
