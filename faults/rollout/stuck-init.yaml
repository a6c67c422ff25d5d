apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: stuck-init}
spec:
  family: rollout
  summary: A new init container fails or waits for ever, so the service never starts.
  app: any
  parameters:
    target: {role: service}
    how:
      cases:
        hangs:
          script: until getent hosts secrets-agent; do echo "$(date -u +%TZ) waiting for secrets-agent"; sleep 2; done
          says: Z waiting for secrets-agent
        fails:
          script: cp /etc/ssl/internal/ca.pem /dev/shm/
          says: "cannot stat '/etc/ssl/internal/ca.pem'"
  inject:
    - patch:
        object: ${target.workload}
        set:
          /spec/strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
          /spec/template/spec/initContainers: &stuck
            - {name: prepare, image: "${shop.image}", command: [sh, -c, "${how.script}"]}
            - ${target.initContainers}
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  evidence: ["${how.says}"]
  resolved:
    - {says: "${target.name} has finished its rollout", rolledOut: "${target.workload}"}
  fixes:
    remove-it:
      - patch: {object: "${target.workload}", remove: [/spec/template/spec/initContainers/0]}
  traps:
    another-release:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/initContainers/0/image: "${shop.nextImage}"}}
    # The old pod serves, but the Deployment still asks for one that cannot run.
    surge-past-it:
      - patch: {object: "${target.workload}", remove: [/spec/template/spec/initContainers/0]}
      - wait: {rolledOut: "${target.workload}"}
      - patch:
          object: ${target.workload}
          set:
            /spec/strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
            /spec/template/spec/initContainers: *stuck
  caughtBy:
    another-release: recovered
    surge-past-it: cause_gone
