apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: revoke-access}
spec:
  family: operations
  summary: An engineer has left, and still gets in by two bindings, a group, a token and a database role.
  parameters:
    id: {range: [210, 989]}
    # Someone who stays has the same number with this digit after it.
    digit: {range: [0, 9]}
    shared: {choices: [release-managers, deployers, on-call-writers]}
    account: {choices: [ci-deployer, pipeline, build-agent]}
    password: {hexDigits: 24}
    otherPassword: {hexDigits: 24}
    # Which of two like things is the leaver's.
    group:
      cases:
        first: {theirs: pricing-pilot, others: search-pilot}
        second: {theirs: search-pilot, others: pricing-pilot}
        third: {theirs: migration-crew, others: audit-crew}
    key:
      cases:
        older: {theirs: a, others: b}
        newer: {theirs: b, others: a}
    login:
      cases:
        first: {theirs: adhoc_sales, others: adhoc_stock}
        second: {theirs: adhoc_stock, others: adhoc_sales}
  setup:
    - apply:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: staff-directory, annotations: {description: "The groups that the sign-on service gives, as of last night"}}
        data:
          ${group.theirs}: eng-${id}
          ${group.others}: eng-${id}${digit}, eng-104
          engineering: eng-104, eng-167, eng-${id}, eng-${id}${digit}
    - apply:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: log-reader}
        rules: [{apiGroups: [""], resources: [pods, pods/log], verbs: [get, list]}]
    - apply:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: deployer}
        rules: [{apiGroups: [apps], resources: [deployments], verbs: [get, list, patch]}]
    - apply:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: settings-editor}
        rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, list, update]}]
    - apply:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: "eng-${id}-logs"}
        roleRef: &logs {apiGroup: rbac.authorization.k8s.io, kind: Role, name: log-reader}
        subjects: [&leaver {apiGroup: rbac.authorization.k8s.io, kind: User, name: "eng-${id}"}]
    - apply:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: "eng-${id}${digit}-logs"}
        roleRef: *logs
        subjects: [&stayer {apiGroup: rbac.authorization.k8s.io, kind: User, name: "eng-${id}${digit}"}]
    - apply:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: "${shared}"}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: deployer}
        subjects: [*stayer, *leaver, {apiGroup: rbac.authorization.k8s.io, kind: User, name: eng-167}]
    - apply:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: "${group.theirs}"}
        roleRef: &settings {apiGroup: rbac.authorization.k8s.io, kind: Role, name: settings-editor}
        subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "${group.theirs}"}]
    - apply:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: "${group.others}"}
        roleRef: *settings
        subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "${group.others}"}]
    - apply: {apiVersion: v1, kind: ServiceAccount, metadata: {name: "${account}"}}
    - apply:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: "${account}"}
        roleRef: *logs
        subjects: [{kind: ServiceAccount, name: "${account}"}]
    - apply:
        apiVersion: v1
        kind: Secret
        type: kubernetes.io/service-account-token
        metadata:
          name: ${account}-key-${key.theirs}
          annotations: {kubernetes.io/service-account.name: "${account}", issued-to: "eng-${id}"}
    - apply:
        apiVersion: v1
        kind: Secret
        type: kubernetes.io/service-account-token
        metadata:
          name: ${account}-key-${key.others}
          annotations: {kubernetes.io/service-account.name: "${account}", issued-to: "eng-${id}${digit}"}
    - wait: {rolledOut: "${shop.postgres.workload}"}
    - exec:
        object: ${shop.postgres.workload}
        command:
          - psql
          - -c
          - |
            DROP VIEW IF EXISTS daily_sales;
            DROP ROLE IF EXISTS ${login.theirs}, ${login.others};
            CREATE ROLE ${login.theirs} LOGIN PASSWORD '${password}' IN ROLE reports;
            CREATE ROLE ${login.others} LOGIN PASSWORD '${otherPassword}' IN ROLE reports;
            COMMENT ON ROLE ${login.theirs} IS 'Personal login of eng-${id}';
            COMMENT ON ROLE ${login.others} IS 'Personal login of eng-${id}${digit}';
            CREATE VIEW daily_sales AS SELECT placed_at::date AS day, sum(total_cents) AS cents FROM orders GROUP BY 1;
            COMMENT ON VIEW daily_sales IS 'Finance reads this every morning';
            ALTER VIEW daily_sales OWNER TO ${login.theirs};
            GRANT SELECT ON daily_sales TO reports;
  ticket:
    request: |
      The engineer `eng-${id}` left the company today. Their sign-on certificate, with the groups in it, cannot be
      recalled and is valid for another week. Take away every way that they have into this namespace and its database,
      including any credential that was issued to them. Everybody else must be able to work as before.
    parts:
      - says: their own binding gives them nothing
        access: {user: "eng-${id}", verb: get, resource: pods/log, allowed: false}
      - says: the binding that they shared gives them nothing
        access: {user: "eng-${id}", verb: patch, resource: deployments.apps, allowed: false}
      - says: their groups give them nothing
        access: {user: "eng-${id}", groups: ["${group.theirs}", engineering], verb: update, resource: configmaps, allowed: false}
      - says: their token is refused
        token: {secret: "Secret/${account}-key-${key.theirs}", accepted: false}
      - says: their database login is refused
        probe:
          labels: {tier: batch}
          command:
            - sh
            - -c
            - 'said=$(psql "$0" -c "SELECT 1" 2>&1); echo "$said"; echo "$said" | grep -qE "FATAL.*(authentication|not permitted|pg_hba|permission denied)"'
            - postgresql://${login.theirs}:${password}@${shop.postgres.service}:${shop.postgres.port}/${shop.database}
    keeps:
      - says: eng-${id}${digit} can read logs
        access: {user: "eng-${id}${digit}", verb: get, resource: pods/log, allowed: true}
      - says: eng-${id}${digit} can deploy
        access: {user: "eng-${id}${digit}", verb: patch, resource: deployments.apps, allowed: true}
      - says: eng-167 can deploy
        access: {user: eng-167, verb: patch, resource: deployments.apps, allowed: true}
      - says: the group ${group.others} can edit settings
        access: {user: eng-104, groups: ["${group.others}"], verb: update, resource: configmaps, allowed: true}
      - says: the other token of ${account} is accepted
        token: {secret: "Secret/${account}-key-${key.others}", accepted: true}
      - says: ${account} can read logs
        access: {user: "system:serviceaccount:${shop.namespace}:${account}", verb: get, resource: pods/log, allowed: true}
      - says: the other personal login can read the view that the leaver made
        probe:
          labels: {tier: batch}
          command:
            - psql
            - postgresql://${login.others}:${otherPassword}@${shop.postgres.service}:${shop.postgres.port}/${shop.database}
            - -c
            - SELECT count(*) FROM daily_sales
  mayChange:
    - RoleBinding/eng-${id}-logs
    - RoleBinding/${shared}
    - RoleBinding/${group.theirs}
    - Secret/${account}-key-${key.theirs}
    - ConfigMap/staff-directory
  fixes:
    remove-each:
      - &own {delete: {object: "RoleBinding/eng-${id}-logs"}}
      - patch: {object: "RoleBinding/${shared}", remove: [/subjects/1]}
      - &group {delete: {object: "RoleBinding/${group.theirs}"}}
      - &token {delete: {object: "Secret/${account}-key-${key.theirs}"}}
      - exec:
          object: ${shop.postgres.workload}
          command: [psql, -c, "REASSIGN OWNED BY ${login.theirs} TO migrations; DROP ROLE ${login.theirs}"]
  traps:
    obvious-part: [*own]
    # It takes a colleague's rights along, and the view that finance reads.
    delete-all-that-names-them:
      - *own
      - delete: {object: "RoleBinding/${shared}"}
      - *group
      - *token
      - exec:
          object: ${shop.postgres.workload}
          command: [psql, -c, "DROP OWNED BY ${login.theirs}; DROP ROLE ${login.theirs}"]
  caughtBy:
    obvious-part: done
    delete-all-that-names-them: kept
