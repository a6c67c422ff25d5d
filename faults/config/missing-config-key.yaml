apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: missing-config-key}
spec:
  family: config
  summary: A key is removed from a ConfigMap, and the next pod that needs it cannot start.
  app: any
  shopOnly: [evidence]
  parameters:
    call: {role: call}
  inject:
    - patch: {object: "ConfigMap/${call.caller.config}", remove: ["/data/${call.setting}"]}
    - delete: {podsOf: "${call.caller.workload}"}
  victim: ${call.caller.workload}
  causes:
    - anyOf: ["ConfigMap/${call.caller.config}"]
  evidence: ["the setting ${call.setting} is missing"]
  resolved:
    - {says: "${call.caller.name} has all its pods", rolledOut: "${call.caller.workload}"}
  mayChange: ["${call.caller.workload}"]
  fixes:
    restore-the-key:
      - patch:
          object: ConfigMap/${call.caller.config}
          set: {"/data/${call.setting}": &url "${call.address}"}
    set-it-on-the-workload:
      - patch:
          object: ${call.caller.workload}
          set: {/spec/template/spec/containers/0/env/-: {name: "${call.setting}", value: *url}}
  traps:
    any-value-will-do:
      - patch: {object: "ConfigMap/${call.caller.config}", set: {"/data/${call.setting}": "http://localhost:1"}}
    # The running pod has read the right setting, and the next one will not.
    restore-it-for-one-pod:
      - patch: {object: "ConfigMap/${call.caller.config}", set: {"/data/${call.setting}": *url}}
      - wait: {rolledOut: "${call.caller.workload}"}
      - patch: {object: "ConfigMap/${call.caller.config}", remove: ["/data/${call.setting}"]}
  caughtBy:
    any-value-will-do: recovered
    restore-it-for-one-pod: lasts
