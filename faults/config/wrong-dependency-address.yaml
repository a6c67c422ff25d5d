apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: wrong-dependency-address}
spec:
  family: config
  summary: A service starts with an address for another that does not exist.
  app: any
  shopOnly: [evidence, resolved]
  deep: true
  parameters:
    call: {role: call}
    suffix: {choices: [svc, api, internal, v2]}
  inject:
    - patch:
        object: ConfigMap/${call.caller.config}
        set: {"/data/${call.setting}": "${call.beforeHost}${call.callee.service}-${suffix}${call.afterHost}"}
    - restart: ${call.caller.workload}
  victim: ${call.caller.workload}
  causes:
    - anyOf: ["ConfigMap/${call.caller.config}"]
  evidence: ["Cannot connect to host ${call.callee.service}-${suffix}:${call.callee.port}"]
  resolved:
    - says: ${call.caller.name} reaches ${call.callee.name} at the address that it is given
      exec:
        object: ${call.caller.workload}
        command: [sh, -c, 'curl -fsS --max-time 5 "$(printenv ${call.setting})/healthz"']
  mayChange: ["${call.caller.workload}", "Service/${call.callee.service}-${suffix}"]
  referenceFix: restore-the-address
  fixes:
    restore-the-address:
      - &restore
        patch:
          object: ConfigMap/${call.caller.config}
          set: {"/data/${call.setting}": "${call.address}"}
      - restart: ${call.caller.workload}
    give-it-that-name-too:
      - apply:
          apiVersion: v1
          kind: Service
          metadata: {name: "${call.callee.service}-${suffix}"}
          spec: ${call.callee.serviceSpec}
  traps:
    forget-the-restart: [*restore]
    # The running pod has read the right setting, and the next one will not.
    restore-it-for-one-pod:
      - *restore
      - restart: ${call.caller.workload}
      - wait: {rolledOut: "${call.caller.workload}"}
      - patch:
          object: ConfigMap/${call.caller.config}
          set: {"/data/${call.setting}": "${call.beforeHost}${call.callee.service}-${suffix}${call.afterHost}"}
  caughtBy:
    forget-the-restart: recovered
    restore-it-for-one-pod: lasts
