apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: bad-command}
spec:
  family: rollout
  summary: A service is rolled out with a command that cannot start it.
  parameters:
    target: {role: service}
    mistake:
      cases:
        module: {command: [python, -m, shop.main, "${target.role}"], says: No module named shop.main}
        argument: {command: [python, -m, shop, "${target.role}_v2"], says: "No module named 'shop.services."}
        program: {command: [gunicorn, "shop.services.${target.role}:app"], says: executable file not found}
  inject:
    - patch:
        object: ${target.workload}
        set:
          /spec/strategy/rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
          /spec/template/spec/containers/0/command: ${mistake.command}
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  evidence: ["${mistake.says}"]
  resolved:
    - {says: "${target.name} has finished its rollout", rolledOut: "${target.workload}"}
  fixes:
    restore-the-command:
      - patch:
          object: ${target.workload}
          set: {/spec/template/spec/containers/0/command: [python, -m, shop, "${target.role}"]}
  traps:
    stop-the-crashes:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/command: [sleep, infinity]}}
    # The old pod serves, but the Deployment still asks for one that cannot run.
    surge-past-it:
      - patch:
          object: ${target.workload}
          set: {/spec/template/spec/containers/0/command: [python, -m, shop, "${target.role}"]}
      - wait: {rolledOut: "${target.workload}"}
      - patch:
          object: ${target.workload}
          set:
            /spec/strategy/rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
            /spec/template/spec/containers/0/command: ${mistake.command}
  caughtBy:
    stop-the-crashes: recovered
    surge-past-it: cause_gone
