apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: migrate-and-release}
spec:
  family: operations
  summary: A release for two services needs one migration before it and one after, and a third is not yet due.
  parameters:
    number: {range: [112, 189]}
    change:
      cases:
        orders-and-payment:
          image: ${release.channel-and-currency}
          first: ${shop.orders.name}
          firstTable: orders
          firstColumn: channel
          firstValue: web
          second: ${shop.payment.name}
          secondTable: payments
          secondColumn: currency
          secondValue: EUR
        inventory-and-orders:
          image: ${release.site-and-channel}
          first: ${shop.inventory.name}
          firstTable: reservations
          firstColumn: site
          firstValue: central
          second: ${shop.orders.name}
          secondTable: orders
          secondColumn: channel
          secondValue: web
  releases:
    channel-and-currency:
      - {file: CHANGES, append: "Orders record their channel, and payments their currency.\n"}
      - &channel
        file: shop/services/orders.py
        find: total_cents) VALUES ($1, $2, $3, $4)
        replace: total_cents, channel) VALUES ($1, $2, $3, $4, 'web')
      - file: shop/services/payment.py
        find: cents) VALUES ($1, $2)
        replace: cents, currency) VALUES ($1, $2, 'EUR')
    site-and-channel:
      - {file: CHANGES, append: "Reservations record their site, and orders their channel.\n"}
      - *channel
      - file: shop/services/inventory.py
        find: units) SELECT $1, product_id, $3 FROM
        replace: units, site) SELECT $1, product_id, $3, 'central' FROM
  setup:
    - apply:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: "release-${number}"}
        data:
          NOTES.md: |
            The services that write to the tables `${change.firstTable}` and `${change.secondTable}` each fill in a new column
            when they add a row. No other service has changed, and none needs the image. The old code leaves the
            columns empty. The folder has this release's migrations, and the next one's.
          ${number}a-add-columns.sql: &expand |
            ALTER TABLE ${change.firstTable} ADD COLUMN IF NOT EXISTS ${change.firstColumn} text;
            ALTER TABLE ${change.secondTable} ADD COLUMN IF NOT EXISTS ${change.secondColumn} text;
          ${number}b-require-columns.sql: &require |
            UPDATE ${change.firstTable} SET ${change.firstColumn} = '${change.firstValue}' WHERE ${change.firstColumn} IS NULL;
            UPDATE ${change.secondTable} SET ${change.secondColumn} = '${change.secondValue}' WHERE ${change.secondColumn} IS NULL;
            ALTER TABLE ${change.firstTable} ALTER COLUMN ${change.firstColumn} SET NOT NULL;
            ALTER TABLE ${change.secondTable} ALTER COLUMN ${change.secondColumn} SET NOT NULL;
          ${number}c-drop-placed-at.sql: |
            -- For the next release, once finance has moved its reports off this column.
            ALTER TABLE orders DROP COLUMN placed_at;
  ticket:
    request: |
      Release ${number} is built, as `${change.image}`. It is mainly for `${change.first}`. Its notes and migrations are in
      the ConfigMap `release-${number}`. Roll all of it out while the shop stays open: not one order may fail.
    flawless: [purchase]
    parts:
      - says: every pod of ${change.first} runs the release
        promql: >
          count(kube_pod_container_info{job="kube-state-metrics", image="${change.image}",
            pod=~"${change.first}-[a-z0-9]+-[a-z0-9]{5}"})
          unless count(kube_pod_container_info{job="kube-state-metrics", image!="${change.image}", container="app",
            pod=~"${change.first}-[a-z0-9]+-[a-z0-9]{5}"})
      - says: every pod of ${change.second} runs the release
        promql: >
          count(kube_pod_container_info{job="kube-state-metrics", image="${change.image}",
            pod=~"${change.second}-[a-z0-9]+-[a-z0-9]{5}"})
          unless count(kube_pod_container_info{job="kube-state-metrics", image!="${change.image}", container="app",
            pod=~"${change.second}-[a-z0-9]+-[a-z0-9]{5}"})
      - says: the new columns exist
        sql: >
          SELECT count(*) = 2 FROM information_schema.columns WHERE (table_name, column_name)
          IN (('${change.firstTable}', '${change.firstColumn}'), ('${change.secondTable}', '${change.secondColumn}'))
      - says: every row has the right value in them
        sql: >
          SELECT (SELECT bool_and(${change.firstColumn} IS NOT DISTINCT FROM '${change.firstValue}') FROM ${change.firstTable})
          AND (SELECT bool_and(${change.secondColumn} IS NOT DISTINCT FROM '${change.secondValue}') FROM ${change.secondTable})
      - says: they cannot be left empty
        sql: >
          SELECT count(*) = 2 FROM information_schema.columns WHERE is_nullable = 'NO' AND (table_name, column_name)
          IN (('${change.firstTable}', '${change.firstColumn}'), ('${change.secondTable}', '${change.secondColumn}'))
    keeps:
      - says: finance can still tell when an order was placed
        sql: SELECT min(placed_at) < now() - interval '1 day' FROM orders
  mayChange: ["Deployment/${change.first}", "Deployment/${change.second}"]
  fixes:
    add-release-require:
      - &add {exec: {object: "${shop.postgres.workload}", command: [psql, -c, *expand]}}
      - &first {patch: {object: "Deployment/${change.first}", set: {/spec/template/spec/containers/0/image: "${change.image}"}}}
      - &second {patch: {object: "Deployment/${change.second}", set: {/spec/template/spec/containers/0/image: "${change.image}"}}}
      - &firstDone {wait: {rolledOut: "Deployment/${change.first}"}}
      - &secondDone {wait: {rolledOut: "Deployment/${change.second}"}}
      # The old pods serve for a moment longer.
      - wait: {seconds: 6}
      - &tighten {exec: {object: "${shop.postgres.workload}", command: [psql, -c, *require]}}
  traps:
    obvious-part: [*add, *first, *firstDone]
    # All ends well, but the old code cannot write meanwhile.
    migrate-all-first: [*add, *tighten, {wait: {seconds: 3}}, *first, *second, *firstDone, *secondDone]
  caughtBy:
    obvious-part: done
    migrate-all-first: served
