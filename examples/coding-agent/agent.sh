set -u
export CODEX_HOME=/tmp/codex
mkdir -p "$CODEX_HOME"
cat > "$CODEX_HOME/config.toml" <<END
model_provider = "endpoint"
# A search that the provider runs would be a way round the declared hosts.
web_search = "disabled"

[model_providers.endpoint]
name = "endpoint"
base_url = "${OPENAI_BASE_URL:-https://api.openai.com/v1}"
env_key = "OPENAI_API_KEY"
END

# The container is the sandbox, and Codex's own would cut it off from the gateway.
/opt/codex/bin/codex exec --json --skip-git-repo-check --sandbox danger-full-access --model "$MODEL" - \
  < task.md > transcript.jsonl
code=$?

# Codex calls all of its work one turn, so the turns stay unknown.
jq --slurp 'map(.usage // empty) | {input_tokens: (map(.input_tokens) | add), output_tokens: (map(.output_tokens) | add)}' \
  transcript.jsonl > usage.json

# A turn fails when the endpoint does, and exit code 75 has the episode retried.
# Running out of tokens is the agent's fault.
failure=$(jq --raw-output 'select(.type == "turn.failed").error.message' transcript.jsonl)
case $failure in
  "" | *"context window"* | *max_output_tokens*) exit "$code" ;;
  *) echo "$failure"; exit 75 ;;
esac
