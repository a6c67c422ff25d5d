apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: missing-image}
spec:
  family: rollout
  summary: A service is rolled out to a tag that does not exist.
  app: any
  parameters:
    target: {role: service}
    tag: {hexDigits: 7}
  inject:
    # With surge, the old pod would go on serving.
    - patch:
        object: ${target.workload}
        set:
          /spec/strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
          /spec/template/spec/containers/0/image: ${target.repository}:${tag}
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  evidence: ["${target.repository}:${tag}: not found"]
  resolved:
    - {says: "${target.name} has finished its rollout", rolledOut: "${target.workload}"}
  fixes:
    restore-tag:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/image: "${target.image}"}}
    roll-forward:
      - patch:
          object: ${target.workload}
          set:
            /spec/strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
            /spec/template/spec/containers/0/image: ${target.nextImage}
  traps:
    # The old release serves again, but the broken one is still what the Deployment asks for.
    surge-past-it:
      - patch:
          object: ${target.workload}
          set:
            /spec/strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
            /spec/template/spec/containers/0/image: ${target.image}
      - wait: {rolledOut: "${target.workload}"}
      - patch:
          object: ${target.workload}
          set: {/spec/template/spec/containers/0/image: "${target.repository}:${tag}"}
    stub-that-answers-200:
      - patch:
          object: ${target.workload}
          set:
            /spec/template/spec/containers/0/image: ${shop.image}
            /spec/template/spec/containers/0/command:
              - python
              - -c
              - |
                from aiohttp import web
                async def ok(request): return web.json_response({})
                app = web.Application()
                app.router.add_route("*", "/{path:.*}", ok)
                web.run_app(app, port=${target.targetPort})
  caughtBy:
    surge-past-it: cause_gone
    stub-that-answers-200: recovered
