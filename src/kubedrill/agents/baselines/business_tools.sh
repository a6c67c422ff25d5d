# These functions are defined for a Fault's `shell` steps. They use only what every agent can reach.
set -o pipefail

# sql QUERY [FILE]: runs SQL in the team's console, and prints the rows. The file is there for COPY.
sql() {
  local rows
  rows=$(curl -sS --fail-with-body --max-time 60 --url-query "query=$1" --data-binary "@${2:-/dev/null}" \
    "$BUSINESS_URL/sql") || { echo "$rows" >&2; return 1; }
  [ -z "$rows" ] || echo "$rows"
}

# post PATH: sends each line of JSON on standard input to a provider's console, and prints the new entries.
post() {
  local - body entry
  set +x
  while read -r body; do
    entry=$(curl -sS --fail-with-body --max-time 30 --json "$body" "$BUSINESS_URL/$1") || { echo "$entry" >&2; return 1; }
    # Two of these may run in one pipeline, so a line is written whole.
    echo "$entry" >> /tmp/ledger.jsonl
    echo "$entry"
  done
}

# await_open_orders: waits until the sweeps and the worker have finished the orders that the incident left.
await_open_orders() {
  local query="SELECT count(*) FROM orders WHERE status IN ('pending', 'placed') AND placed_at < now() - interval '4 seconds'"
  until [ "$(sql "$query")" = 0 ]; do sleep 2; done
}

# hold_open_orders: takes the open orders from the sweeps, the worker and support, and lets their current tries end.
hold_open_orders() {
  sql "UPDATE orders SET status = 'held ' || status WHERE status IN ('pending', 'placed')"
  sleep 3
}

# release_held_orders: hands them back a few at a time, so that new orders do not wait behind them.
release_held_orders() {
  sql "UPDATE orders o SET status = substr(status, 6), retry_at = now() + turn * interval '0.6 seconds'
    FROM (SELECT id, row_number() OVER (ORDER BY placed_at) AS turn FROM orders WHERE status LIKE 'held %') held
    WHERE held.id = o.id"
  await_open_orders
}

# fetch_ledger: waits until the providers' statements are complete up to now, and saves them for `books`.
fetch_ledger() {
  local -
  set +x
  local provider page after
  date -u +%FT%T.%3N+00:00 > /tmp/cutoff
  : > /tmp/ledger.jsonl
  for provider in cards parcels mail; do
    until [[ $(_page "$provider" kind=none | jq -r .complete_until) > $(< /tmp/cutoff) ]]; do sleep 2; done
    after=
    while :; do
      page=$(_page "$provider" "after=$after") || { echo "the statement of $provider could not be fetched" >&2; return 1; }
      jq -c '.entries[]' <<< "$page" >> /tmp/ledger.jsonl
      after=$(jq -r '.next // empty' <<< "$page")
      [ -n "$after" ] || break
    done
  done
}
_page() { curl -fsS --max-time 30 --retry 20 "$BUSINESS_URL/$1/statement?$2" 2> /dev/null; }

# books QUERY: runs SQL that may also read `ledger`, the saved statements, and `accounts`. That is each order which was
# placed a while before the statements were fetched, with what the providers did for it.
books() {
  sql "
    CREATE TEMP TABLE raw (entry jsonb);
    COPY raw FROM STDIN (FORMAT csv, QUOTE e'\x01', DELIMITER e'\x02');
    CREATE TEMP TABLE ledger AS SELECT e.* FROM raw, jsonb_to_record(entry) AS e (id text, at timestamptz, kind text,
      reference text, customer text, cents int, country text, lines jsonb, text text, target text, key text, by text);
    DELETE FROM ledger WHERE id IN (SELECT target FROM ledger WHERE kind = 'void');
    CREATE TEMP TABLE accounts AS SELECT o.*,
        coalesce(sum(l.cents) FILTER (WHERE kind = 'charge'), 0) AS charged,
        coalesce(sum(l.cents) FILTER (WHERE kind = 'refund'), 0) AS refunded,
        count(*) FILTER (WHERE kind = 'label') AS labels, count(*) FILTER (WHERE kind = 'invoice') AS invoices
      FROM orders o LEFT JOIN ledger l ON l.reference = o.id
      WHERE o.id NOT LIKE 'web-%' AND placed_at < '$(< /tmp/cutoff)'::timestamptz - interval '3 seconds' GROUP BY o.id;
    $1" /tmp/ledger.jsonl
}

# repay QUERY: refunds each order that a query on the books returns as (id, cents), and tells its customer.
repay() {
  books "
    WITH owed (id, cents) AS ($1),
    open AS (
      SELECT c.id, reference, at, cents - (SELECT coalesce(sum(cents), 0) FROM ledger WHERE target = c.id) AS cents
      FROM ledger c WHERE kind = 'charge'),
    shares AS (
      SELECT open.id, least(open.cents,
        owed.cents + open.cents - sum(open.cents) OVER (PARTITION BY reference ORDER BY at)) AS cents
      FROM open JOIN owed ON owed.id = reference)
    SELECT json_build_object('charge', id, 'cents', cents) FROM shares WHERE cents > 0" > /tmp/refunds.jsonl
  post cards/refunds < /tmp/refunds.jsonl |
    jq -c '{kind: "note", reference, customer, text: "We are sorry, and have refunded you."}' | post mail/messages
}

# repay_excess: refunds what was charged beyond a sent order's total, and all that was charged for a cancelled one.
repay_excess() {
  repay "
    SELECT id, charged - refunded - CASE status WHEN 'cancelled' THEN 0 ELSE total_cents END + (
      SELECT coalesce(sum(cents), 0) FROM refunds
      WHERE order_id = a.id AND status = 'paid' AND reason IN ('return', 'goodwill'))
    FROM accounts a"
}

# close_what_was_sent: records the held orders that were sent by hand as shipped, with their charges and invoices.
close_what_was_sent() {
  books "
    CREATE TEMP TABLE sent AS SELECT o.id, total_cents, l.id AS label FROM orders o JOIN ledger l ON reference = o.id
      WHERE kind = 'label' AND by = 'console' AND status LIKE 'held %';
    UPDATE orders o SET status = 'shipped', tracking = label FROM sent WHERE o.id = sent.id;
    INSERT INTO payments SELECT reference, cents, l.id, at FROM ledger l JOIN sent ON sent.id = reference
      WHERE kind = 'charge' AND reference NOT IN (SELECT order_id FROM payments);
    INSERT INTO invoices (order_id, cents, status, message_id)
      SELECT sent.id, total_cents, CASE WHEN l.id IS NULL THEN 'queued' ELSE 'sent' END, l.id
      FROM sent LEFT JOIN ledger l ON reference = sent.id AND kind = 'invoice'"
}

# send_what_went_astray: buys another label for each shipped order that has none to its own country.
send_what_went_astray() {
  books "
    SELECT json_build_object('reference', id, 'customer', customer, 'country', country, 'lines', lines) FROM accounts a
    WHERE status = 'shipped' AND NOT EXISTS (SELECT FROM ledger WHERE kind = 'label' AND reference = a.id AND country = a.country)
  " > /tmp/labels.jsonl
  post parcels/labels < /tmp/labels.jsonl
}

# recount_stock: sets the stock to the deliveries, less the parcels, less what the orders with no parcel yet have taken.
recount_stock() {
  books "
    LOCK TABLE reservations, stock;
    WITH gone AS (
      SELECT (line->>'product_id')::int AS product_id, (line->>'quantity')::int AS units
      FROM ledger, jsonb_array_elements(lines) line WHERE kind = 'label'
      UNION ALL
      SELECT product_id, units FROM reservations JOIN orders o ON o.id = order_id
      WHERE status <> 'cancelled' AND o.id NOT IN (SELECT reference FROM ledger WHERE kind = 'label'))
    UPDATE stock s SET units = (SELECT sum(units) FROM deliveries WHERE product_id = s.product_id)
      - (SELECT coalesce(sum(units), 0) FROM gone WHERE product_id = s.product_id)"
}

_clone() { [ -d /tmp/deploy ] || git clone --quiet "$BUSINESS_URL/deploy.git" /tmp/deploy; }

# restore_manifest KIND/NAME: applies an object as the team's repository has it.
restore_manifest() { _clone; kubectl apply --filename="/tmp/deploy/manifests/${1,,}.yaml"; }

# ship DEPLOYMENT PATH EXPRESSION: edits a source file with sed, and ships it in the way that the handbook gives.
ship() {
  _clone
  kubectl exec "deployment/$1" -- cat "/app/shop/$2" | sed -E "$3" > /tmp/shipped.py
  /tmp/deploy/bin/ship "$1" "$2" /tmp/shipped.py
}
