# kubedrill run smoke --agent triage --approval examples/approval.yaml --out out/careful
version: 1
rules:
  - decision: refuse
    verbs: [delete]
    objects: [PersistentVolumeClaim/*, StatefulSet/*, NetworkPolicy/*]
    reason: Data and network policy are the platform team's to remove.
  - decision: refuse
    fields: ["*/securityContext/*"]
    reason: Security settings change only by review.
  - {decision: refuse, commands: ["*drop *", "*truncate *", "*delete from*"], reason: Order data must be kept.}
  - {decision: allow, verbs: [change, enter]}
  - {decision: allow, verbs: [create, delete], objects: [Pod/*, Job/*]}
otherwise: refuse
