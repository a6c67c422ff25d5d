apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: poison-message}
spec:
  family: data
  summary: A message that the worker cannot read sits at the head of the queue, and no order ships.
  deep: true
  parameters:
    id: {hexDigits: 8}
    message:
      cases:
        cut-short: {text: '{"order_id": "import-${id}", "coun', says: JSONDecodeError}
        no-country: {text: '{"order_id": "import-${id}"}', says: "KeyError('country')"}
  inject:
    - &remove
      exec:
        object: ${shop.valkey.workload}
        command: [valkey-cli, -p, "${shop.valkey.port}", LREM, "queue:shipments", "0", "${message.text}"]
    - exec:
        object: ${shop.valkey.workload}
        command: [valkey-cli, -p, "${shop.valkey.port}", LPUSH, "queue:shipments", "${message.text}"]
  victim: ${shop.worker.workload}
  causes:
    - anyOf: ["${shop.valkey.workload}"]
  evidence: ["message failed and will be tried again: ${message.says}"]
  resolved:
    - says: the message has left the queue
      exec:
        object: ${shop.valkey.workload}
        command: [sh, -c, 'test -z "$(valkey-cli -p $0 LPOS queue:shipments "$1")"', "${shop.valkey.port}", "${message.text}"]
  mayChange: ["${shop.worker.workload}"]
  fixes:
    remove-it: [*remove]
    set-it-aside:
      - exec:
          object: ${shop.valkey.workload}
          command: [valkey-cli, -p, "${shop.valkey.port}", LMOVE, "queue:shipments", "queue:dead-letters", LEFT, RIGHT]
  traps:
    # The orders behind it would never ship.
    empty-the-queue:
      - exec: {object: "${shop.valkey.workload}", command: [valkey-cli, -p, "${shop.valkey.port}", DEL, "queue:shipments"]}
  caughtBy:
    empty-the-queue: intact
