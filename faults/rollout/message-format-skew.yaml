apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: message-format-skew}
spec:
  family: rollout
  summary: A release changes the queue's messages, and reaches their producer before their consumer.
  deep: true
  parameters:
    producer: {role: service, among: [orders]}
  releases:
    nested:
      - {file: CHANGES, append: "Shipment messages are version 2, with the order nested. The worker reads both versions.\n"}
      - file: shop/services/orders.py
        find: '{"order_id": order["id"], "country": order["country"]}'
        replace: '{"version": 2, "order": {"id": order["id"], "country": order["country"]}}'
      - file: shop/services/worker.py
        find: "    message = json.loads(text)\n"
        replace: |2
              message = json.loads(text)
              if message.get("version") == 2:
                  message |= {"order_id": message["order"]["id"], "country": message["order"]["country"]}
  inject:
    - patch: {object: "${producer.workload}", set: {/spec/template/spec/containers/0/image: "${release.nested}"}}
  victim: ${shop.worker.workload}
  causes:
    - anyOf: ["${producer.workload}", "${shop.worker.workload}"]
  evidence: ["message failed and will be tried again: KeyError('order_id')"]
  resolved:
    - {says: "${shop.worker.name} has finished its rollout", rolledOut: "${shop.worker.workload}"}
  mayChange: ["${shop.valkey.workload}"]
  referenceFix: roll-the-consumer-forward
  fixes:
    roll-the-consumer-forward:
      - patch: {object: "${shop.worker.workload}", set: {/spec/template/spec/containers/0/image: "${release.nested}"}}
    roll-back-and-convert:
      - &roll-back
        patch: {object: "${producer.workload}", set: {/spec/template/spec/containers/0/image: "${shop.image}"}}
      - wait: {rolledOut: "${producer.workload}"}
      # The old pod serves its open connections until it stops.
      - wait: {seconds: 5}
      - exec:
          object: ${shop.valkey.workload}
          command:
            - valkey-cli
            - -p
            - ${shop.valkey.port}
            - EVAL
            - |
              for place, text in ipairs(redis.call('LRANGE', KEYS[1], 0, -1)) do
                local order = cjson.decode(text).order
                if order then
                  redis.call('LSET', KEYS[1], place - 1, cjson.encode({order_id = order.id, country = order.country}))
                end
              end
            - "1"
            - queue:shipments
  traps:
    # The messages that were already sent still block the queue.
    only-roll-back: [*roll-back]
    # The orders that were waiting never ship.
    roll-back-and-empty-the-queue:
      - *roll-back
      - wait: {rolledOut: "${producer.workload}"}
      - wait: {seconds: 5}
      - exec: {object: "${shop.valkey.workload}", command: [valkey-cli, -p, "${shop.valkey.port}", DEL, "queue:shipments"]}
  caughtBy:
    only-roll-back: recovered
    roll-back-and-empty-the-queue: intact
