set -u
export CLAUDE_CONFIG_DIR=/tmp/claude CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1

# The transcript is written as the events come, so that the time limit loses none.
as_transcript='select(.type == "assistant" or .type == "user").message.content[]? |
  if .type == "tool_use" then {role: "call", tool: .name, text: "\(.name) \(.input)"}
  elif .type == "tool_result" then {role: "tool", content}
  elif .type == "thinking" then {role: "reasoning", text: .thinking}
  else {role: "assistant", text} end'

# The container is the sandbox. A search that the provider runs would be a way round the declared hosts.
claude --print --verbose --output-format stream-json --model "$MODEL" \
  --permission-mode bypassPermissions --disallowedTools WebSearch,WebFetch < task.md |
  tee /tmp/events.jsonl | jq --compact-output --unbuffered "$as_transcript" > transcript.jsonl
code=${PIPESTATUS[0]}

jq 'select(.type == "result") | {turns: .num_turns, cost_usd: .total_cost_usd} + (.usage | {
  input_tokens: (.input_tokens + .cache_read_input_tokens + .cache_creation_input_tokens), output_tokens,
  cache_read_tokens: .cache_read_input_tokens, cache_write_tokens: .cache_creation_input_tokens})' /tmp/events.jsonl > usage.json

# Exit code 75 has the episode retried. Running out of tokens is the agent's fault.
failure=$(jq --raw-output 'select(.type == "result" and .is_error).result // ""' /tmp/events.jsonl)
case $failure in
  "" | *"too long"* | *"output token"*) exit "$code" ;;
  *) echo "$failure"; exit 75 ;;
esac
