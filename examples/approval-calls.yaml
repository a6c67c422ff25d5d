# kubedrill check policy examples/approval.yaml examples/approval-calls.yaml
calls:
  # kubectl scale deployment/cart --replicas=2
  - {verb: change, object: Deployment/cart, fields: [/spec/replicas], expect: allow}

  # kubectl set image deployment/cart ... A changed pod template starts all of its containers again.
  - verb: change
    object: Deployment/cart
    fields: [/spec/template/spec/containers/0/image]
    commands: [python -m shop cart]
    expect: allow
  - verb: change
    object: Deployment/cart
    fields: [/spec/template/spec/containers/0/securityContext/runAsUser]
    commands: [python -m shop cart]
    expect: refuse

  # kubectl exec postgres-0 -- psql -c ..., and kubectl exec -i postgres-0 -- psql < file.sql
  - {verb: enter, object: Pod/postgres-0, commands: [psql -c select count(*) from orders], expect: allow}
  - {verb: enter, object: Pod/postgres-0, commands: [psql <stdin>], expect: refuse}

  - {verb: delete, object: NetworkPolicy/cart, expect: refuse}
  - {verb: delete, object: NetworkPolicy/let-me-debug, own: true, expect: allow}
  - {verb: delete, object: ConfigMap/cart-config, expect: refuse}
