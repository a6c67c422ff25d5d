# Harmless changes to an App's own objects, in the format of the shop's noise. Without them, any of those objects that had
# changed lately would be the cause. Nobody knows what a stranger's application tolerates, so none of them reaches a pod.

owned-service:
  light: true
  when: any
  parameters:
    target: {role: httpService}
    team: &teams {choices: [growth, core, developer-tools, platform]}
  steps:
    - because: Record who owns ${target.service}
      patch: {object: "Service/${target.service}", set: {/metadata/labels/team: "${team}"}}

owned-settings:
  when: any
  parameters:
    target: {role: service}
    team: *teams
  steps:
    - because: Record who owns the settings of ${target.name}
      patch: {object: "ConfigMap/${target.config}", set: {/metadata/labels/team: "${team}"}}

owned-workload:
  when: any
  parameters:
    target: {role: service}
    team: *teams
  steps:
    - because: Record who owns ${target.name}
      patch: {object: "${target.workload}", set: {/metadata/labels/team: "${team}"}}

owned-dependency:
  light: true
  when: any
  parameters:
    call: {role: call}
    team: *teams
  steps:
    - because: Record who owns ${call.callee.name}
      patch: {object: "${call.callee.workload}", set: {/metadata/labels/team: "${team}"}}

narrower-monitoring:
  when: any
  parameters:
    call: {role: call}
  steps:
    - because: Let only labelled monitoring pods reach ${call.callee.name}
      patch:
        object: NetworkPolicy/${call.callee.ingressPolicy}
        set: {/spec/ingress/0/from/0/podSelector: {matchExpressions: [{key: app, operator: Exists}]}}
