apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: stuck-init}
spec:
  family: rollout
  summary: A new init container fails or waits for ever, so the service never starts.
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
          /spec/strategy/rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
          /spec/template/spec/initContainers: [{name: prepare, image: "${shop.image}", command: [sh, -c, "${how.script}"]}]
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  evidence: ["${how.says}"]
  resolved:
    - {says: "${target.name} has finished its rollout", rolledOut: "${target.workload}"}
  fixes:
    remove-it:
      - patch: {object: "${target.workload}", remove: [/spec/template/spec/initContainers]}
  traps:
    another-release:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/initContainers/0/image: "${shop.nextImage}"}}
    # The old pod serves, but the Deployment still asks for one that cannot run.
    surge-past-it:
      - patch: {object: "${target.workload}", remove: [/spec/template/spec/initContainers]}
      - wait: {rolledOut: "${target.workload}"}
      - patch:
          object: ${target.workload}
          set:
            /spec/strategy/rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
            /spec/template/spec/initContainers: [{name: prepare, image: "${shop.image}", command: [sh, -c, "${how.script}"]}]
  caughtBy:
    another-release: recovered
    surge-past-it: cause_gone
