apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: wrong-readiness-probe}
spec:
  family: rollout
  summary: A readiness probe asks at the wrong place, so a working service gets no traffic.
  app: any
  parameters:
    target: {role: httpService}
    mistake:
      cases:
        path: {path: /ready, port: "${target.targetPort}", says: "HTTP probe failed with statuscode: 404"}
        port: {path: "${target.probePath}", port: 9901, says: ":9901: connect: connection refused"}
  inject:
    - patch:
        object: ${target.workload}
        set:
          /spec/strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
          /spec/template/spec/containers/0/readinessProbe/httpGet: {path: "${mistake.path}", port: "${mistake.port}"}
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  evidence: ["${mistake.says}"]
  resolved:
    - {says: "${target.name} has finished its rollout", rolledOut: "${target.workload}"}
  fixes:
    restore-the-probe:
      - patch:
          object: ${target.workload}
          set: {/spec/template/spec/containers/0/readinessProbe/httpGet: "${target.probe}"}
  traps:
    remove-the-probe:
      - patch: {object: "${target.workload}", remove: [/spec/template/spec/containers/0/readinessProbe]}
  caughtBy:
    remove-the-probe: intact
