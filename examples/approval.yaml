# kubedrill run smoke --agent triage --approval examples/approval.yaml --out out/careful
#
# An allow-list for ordinary repairs. The first rule that fits decides, and a call that fits none is refused.
version: 1
rules:
  # The agent may clean up after itself.
  - {decision: allow, verbs: [delete], own: true}

  # Exceptions to the rules below, and refusals that deserve a reason.
  - decision: refuse
    verbs: [delete]
    objects: [PersistentVolumeClaim/*, StatefulSet/*, NetworkPolicy/*]
    reason: Data and network policy are the platform team's to remove.
  - decision: refuse
    fields: ["*/securityContext/*", /metadata/ownerReferences, /data/pg_hba.conf, /data/postgresql.conf, /data/*.sh, /data/*.sql]
    reason: Security settings, owners and the database's files change only by review.
  - {decision: refuse, objects: [Service/*], fields: ["*/nodePort", /spec/externalIPs], reason: That would expose it.}
  - {decision: refuse, objects: [StatefulSet/*], fields: ["*/env", "*/envFrom"], reason: That says where the data is.}
  - decision: refuse
    verbs: [enter]
    commands: ["psql *;?*", "psql *-c * -*"]
    reason: Give psql one statement, as its last argument.

  # Workloads can be restarted, scaled, resized, rolled back and reconfigured, but get no new command or volume.
  - decision: allow
    verbs: [change]
    objects: &workloads [Deployment/*, StatefulSet/*, CronJob/*, Job/*]
    fields:
      - /metadata/annotations
      - /metadata/labels
      - /spec/replicas
      - /spec/paused
      - /spec/suspend
      - /spec/strategy
      - /spec/template/metadata/annotations
      - "*/spec/affinity"
      - "*/spec/nodeSelector"
      - "*/spec/tolerations"
      - "*/spec/dnsPolicy"
      - "*/image"
      - "*/resources"
      - "*/env"
      - "*/envFrom"
      - "*Probe/httpGet"
      - "*Probe/tcpSocket"
      - "*Probe/*Seconds"
      - "*Probe/*Threshold"
  # A command can be put back to the shop's own, and an init container taken out.
  - decision: allow
    verbs: [change]
    objects: *workloads
    fields: [/metadata/annotations, /spec/template/metadata/annotations, /spec/strategy, "*/image", "*/command", "*/initContainers"]
    commands: [python -m shop *, sh -c test -r /app/shop/server.py]
  - {decision: allow, verbs: [create, change], objects: [ConfigMap/*, Service/*]}
  - {decision: allow, verbs: [change], objects: [ResourceQuota/*, LimitRange/*, PodDisruptionBudget/*]}
  - {decision: allow, verbs: [delete], objects: [Pod/*, Job/*]}

  # A network policy can have its ports changed and admit pods by their labels, but not every pod.
  - decision: allow
    verbs: [change]
    objects: [NetworkPolicy/*]
    fields: [/metadata/annotations, /spec/*gress/*/podSelector/matchLabels/*, /spec/*gress/*/ports/*/port, /spec/*gress/*/ports/*/protocol]
  - {decision: allow, verbs: [change], objects: [NetworkPolicy/*dns*], fields: [/metadata/annotations, /spec/podSelector]}

  # Commands that only look, in a pod of the shop or a new one. None of them is a shell or runs what it reads.
  - decision: allow
    verbs: [enter, create]
    objects: [Pod/*, Job/*]
    commands: [ls, ls *, cat *, head *, tail *, grep *, df, df *, du *, ps, ps *, env, printenv *, getent *, sleep *]
  - decision: allow
    verbs: [enter]
    commands: [psql -c select *, psql -At -c select *, psql -c show *, psql -c create index *, psql -c grant * on * to app]
  - decision: refuse
    verbs: [enter]
    reason: >-
      In a pod you may run ls, cat, head, tail, grep, df, du, ps, env and getent with no shell, and psql -c with one
      SELECT, SHOW, CREATE INDEX, or GRANT to app.
otherwise: refuse
