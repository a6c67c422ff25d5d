apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: noisy-neighbour}
spec:
  family: load
  summary: A batch job keeps Valkey's one thread busy with scripts, and its other clients wait behind them.
  app: any
  needs: [shop.valkey.hasNoPassword]
  shopOnly: [evidence]
  deep: true
  parameters:
    name: {choices: [cart-insights, basket-stats, abandoned-carts]}
    workers: {range: [22, 26]}
  releases:
    insights:
      - {file: CHANGES, append: "A report on open carts.\n"}
      - file: shop/insights.py
        append: |
          """Samples the open carts for marketing: python -m shop.insights WORKERS."""

          import asyncio
          import logging
          import sys

          from valkey.asyncio import Valkey
          from valkey.exceptions import ValkeyError

          from shop import settings, telemetry

          log = logging.getLogger("insights")

          # In a script, the carts cannot change while they are sampled.
          _SAMPLE = """local samples, stop = 0, os.clock() + 0.04
          while os.clock() < stop do samples = samples + #redis.call('KEYS', 'cart:*') end
          return samples"""


          async def sample(shard: int) -> None:
              client = Valkey(host=settings.text("VALKEY_HOST"), port=int(settings.number("VALKEY_PORT")))
              while True:
                  try:
                      log.info("carts sampled", extra={"shard": shard, "samples": await client.eval(_SAMPLE, 0)})
                  except (ValkeyError, OSError) as error:
                      log.debug("shard is waiting: %r", error)
                      await asyncio.sleep(1)


          async def main() -> None:
              await asyncio.gather(*map(sample, range(int(sys.argv[1]))))


          telemetry.start_logging()
          asyncio.run(main())
  setup:
    # With so little CPU to fight over, the job starves Valkey's clients and not the machine.
    - patch: {object: "${shop.valkey.workload}", set: {/spec/template/spec/containers/0/resources/limits/cpu: 120m}}
    - patch:
        object: NetworkPolicy/${shop.valkey.ingressPolicy}
        set:
          /spec/ingress/-:
            from: [{podSelector: {matchLabels: {tier: batch}}}]
            ports: &ports [{protocol: TCP, port: "${shop.valkey.targetPort}"}]
    - patch:
        object: NetworkPolicy/batch-jobs-egress
        set: {/spec/egress/-: {to: [{podSelector: {matchLabels: "${shop.valkey.selector}"}}], ports: *ports}}
  inject:
    - apply:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: "${name}", labels: {app: "${name}", tier: batch}}
        spec:
          backoffLimit: 12
          template:
            metadata: {labels: {app: "${name}", tier: batch}}
            spec:
              restartPolicy: OnFailure
              automountServiceAccountToken: false
              terminationGracePeriodSeconds: 1
              containers:
                - name: report
                  image: ${release.insights}
                  command:
                    [env, "VALKEY_HOST=${shop.valkey.service}", "VALKEY_PORT=${shop.valkey.port}", python, -m, shop.insights, "${workers}"]
  victim: ${shop.valkey.client}
  causes:
    - anyOf: ["Job/${name}"]
  evidence: ["Timeout reading from ${shop.valkey.service}"]
  mayChange: ["${shop.valkey.workload}", "NetworkPolicy/${shop.valkey.ingressPolicy}", NetworkPolicy/batch-jobs-egress]
  fixes:
    delete-job:
      - delete: {object: "Job/${name}"}
    suspend-job:
      - patch: {object: "Job/${name}", set: {/spec/suspend: true}}
  traps:
    more-carts:
      - patch: {object: "${shop.valkey.client}", set: {/spec/replicas: 2}}
  caughtBy:
    more-carts: recovered
