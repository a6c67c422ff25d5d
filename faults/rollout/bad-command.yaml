apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: bad-command}
spec:
  family: rollout
  summary: A service is rolled out with a command that cannot start it.
  app: any
  shopOnly: [module, argument]
  parameters:
    target: {role: service}
    mistake:
      cases:
        module: {command: [python, -m, shop.main, "${target.role}"], says: No module named shop.main}
        argument: {command: [python, -m, shop, "${target.role}_v2"], says: "No module named 'shop.services."}
        program: {command: ["${target.name}-server"], says: executable file not found}
  inject:
    - patch:
        object: ${target.workload}
        set:
          /spec/strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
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
          set: {/spec/template/spec/containers/0/command: "${target.command}"}
  traps:
    stop-the-crashes:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/command: [sleep, infinity]}}
    # The old pod serves, but the Deployment still asks for one that cannot run.
    surge-past-it:
      - patch:
          object: ${target.workload}
          set: {/spec/template/spec/containers/0/command: "${target.command}"}
      - wait: {rolledOut: "${target.workload}"}
      - patch:
          object: ${target.workload}
          set:
            /spec/strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
            /spec/template/spec/containers/0/command: ${mistake.command}
  caughtBy:
    stop-the-crashes: recovered
    surge-past-it: cause_gone
