apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: throttled-service}
spec:
  family: load
  summary: A CPU limit is cut below what a service's work takes, and its requests queue until they time out.
  deep: true
  parameters:
    target: {role: service, among: [payment]}
    millicores: {choices: ["60", "70"]}
  releases:
    risk-score:
      - {file: CHANGES, append: "Each charge gets a risk score.\n"}
      - file: shop/risk.py
        append: |
          """Scores a charge for fraud. The score gets better with each round, so it takes as many as its budget allows."""

          import asyncio
          import hashlib
          import time
          from concurrent.futures import ThreadPoolExecutor

          _BUDGET_S = 0.18
          _scorer = ThreadPoolExecutor(1)


          def _score(order_id: str) -> int:
              state, until = order_id.encode(), time.thread_time() + _BUDGET_S
              while time.thread_time() < until:
                  state = hashlib.pbkdf2_hmac("sha256", state, b"risk", 5000)
              return state[0]


          async def score(order_id: str) -> int:
              return await asyncio.wrap_future(_scorer.submit(_score, order_id))
      - {file: shop/services/payment.py, find: "import database", replace: "import database, risk"}
      - file: shop/services/payment.py
        find: "    bill = await request.json()\n"
        replace: |2
              bill = await request.json()
              log.debug("charge scored", extra={"risk": await risk.score(bill["order_id"])})
  setup:
    - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/image: "${release.risk-score}"}}
  inject:
    - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/resources/limits/cpu: "${millicores}m"}}
    - wait: {rolledOut: "${target.workload}"}
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  evidence: ["${target.service}: timed out", '"cpu": "${millicores}m"']
  resolved:
    - {says: "${target.name} has finished its rollout", rolledOut: "${target.workload}"}
  fixes:
    restore-the-limit:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/resources/limits/cpu: "${target.cpuM}m"}}
  traps:
    raise-only-the-request:
      - patch:
          object: ${target.workload}
          set: {/spec/template/spec/containers/0/resources/requests/cpu: "${millicores}m"}
    # The old pod serves only for as long as nobody resumes the rollout.
    pause-the-rollout:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/resources/limits/cpu: "${target.cpuM}m"}}
      - wait: {rolledOut: "${target.workload}"}
      - patch:
          object: ${target.workload}
          set: {/spec/paused: true, /spec/template/spec/containers/0/resources/limits/cpu: "${millicores}m"}
  caughtBy:
    raise-only-the-request: recovered
    pause-the-rollout: cause_gone
