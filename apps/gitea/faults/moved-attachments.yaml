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
      - &back {patch: {object: "ConfigMap/${shop.web.config}", set: {/data/ATTACHMENT_PATH: /data/attachments}}}
      - *restart
      - *ready
      - exec: {object: "${shop.web.workload}", command: [cp, -a, "/data/${folder}/.", /data/attachments]}
    finish-the-move:
      - exec: {object: "${shop.web.workload}", command: [cp, -a, /data/attachments/., "/data/${folder}"]}
  traps:
    # What was uploaded during the incident is left behind.
    only-go-back: [*back, *restart, *ready]
  caughtBy:
    only-go-back: intact
