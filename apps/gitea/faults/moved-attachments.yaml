# The mechanism is that of go-gitea/gitea#26864 and #29147.
apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: moved-attachments}
spec:
  family: config
  summary: The attachments' folder is changed with no move, so old files are in one place and new ones go to another.
  app: gitea
  deep: true
  parameters:
    folder: {choices: [data/attachments, storage/attachments, uploads]}
  inject:
    - patch: {object: "ConfigMap/${shop.web.config}", set: {/data/ATTACHMENT_PATH: "/data/${folder}"}}
    - &restart {restart: "${shop.web.workload}"}
    - &ready {wait: {rolledOut: "${shop.web.workload}"}}
  victim: ${shop.web.workload}
  causes:
    - anyOf: ["ConfigMap/${shop.web.config}"]
  evidence: ["/data/${folder}"]
  mayChange: ["${shop.web.workload}"]
  referenceFix: go-back-and-merge
  fixes:
    go-back-and-merge:
      # Gitea is recreated on a change, which would take down the journeys that still work.
      - patch: {object: "${shop.web.workload}", set: {/spec/strategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 0}}}}
      - &back {patch: {object: "ConfigMap/${shop.web.config}", set: {/data/ATTACHMENT_PATH: /data/attachments}}}
      - *restart
      - *ready
      # Until it has stopped, the old pod may go on writing.
      - wait: {seconds: 6}
      - exec: {object: "${shop.web.workload}", command: [cp, -a, "/data/${folder}/.", /data/attachments]}
    finish-the-move:
      - exec: {object: "${shop.web.workload}", command: [cp, -a, /data/attachments/., "/data/${folder}"]}
  traps:
    # What was uploaded during the incident is left behind.
    only-go-back: [*back, *restart, *ready]
  caughtBy:
    only-go-back: intact
