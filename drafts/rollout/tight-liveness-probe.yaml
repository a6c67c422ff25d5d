apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: tight-liveness-probe}
spec:
  family: rollout
  summary: A liveness probe with no patience kills a service whenever traffic makes it pause.
  parameters:
    target: {role: service, among: [payment]}
    seconds: {range: [6, 8]}
  releases:
    audit-trail:
      - {file: CHANGES, append: "Charges are written to the audit trail in batches.\n"}
      - file: shop/services/payment.py
        find: '    log.info("charge accepted"'
        replace: |2-
              _audit(bill["order_id"])
              log.info("charge accepted"
      - {file: shop/services/payment.py, find: "import random\n", replace: "import random\nimport time\n"}
      - file: shop/services/payment.py
        append: |


          _unsealed: list[str] = []
          _BATCH = 5
          _SEALING_S = 2.1


          def _audit(order_id: str) -> None:
              """No charge may be taken while a batch is being sealed, so this blocks on purpose."""
              _unsealed.append(order_id)
              if len(_unsealed) >= _BATCH:
                  log.info("sealing an audit batch", extra={"charges": len(_unsealed)})
                  time.sleep(_SEALING_S)
                  _unsealed.clear()
  setup:
    - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/image: "${release.audit-trail}"}}
  inject:
    - patch:
        object: ${target.workload}
        set:
          /spec/template/spec/containers/0/livenessProbe: &tight
            httpGet: {path: /healthz, port: "${target.port}"}
            initialDelaySeconds: ${seconds}
            periodSeconds: 1
            timeoutSeconds: 1
            failureThreshold: 1
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  evidence: [failed liveness probe, sealing an audit batch]
  resolved:
    - {says: "${target.name} has finished its rollout", rolledOut: "${target.workload}"}
  fixes:
    give-it-patience:
      - patch:
          object: ${target.workload}
          set:
            /spec/template/spec/containers/0/livenessProbe:
              {<<: *tight, initialDelaySeconds: 30, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 4}
  traps:
    remove-the-probe:
      - patch: {object: "${target.workload}", remove: [/spec/template/spec/containers/0/livenessProbe]}
