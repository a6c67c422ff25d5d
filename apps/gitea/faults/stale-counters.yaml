# The mechanism is that of go-gitea/gitea#14620 and #19012.
apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: stale-counters}
spec:
  family: data
  summary: A restore leaves counters behind their tables. Issues fail at once, and labels and repositories when next made.
  app: gitea
  deep: true
  setup:
    - exec:
        object: ${shop.postgres.workload}
        command:
          - bash
          - -c
          - |
            until psql -c "TABLE label" > /dev/null 2>&1; do sleep 1; done
            psql -c "INSERT INTO label (repo_id, name, color) SELECT 1, 'area/' || n, '#336699' FROM generate_series(1, 40) n"
  inject:
    - exec:
        object: ${shop.postgres.workload}
        command:
          - psql
          - -c
          - UPDATE issue_index SET max_index = 0; SELECT setval('label_id_seq', 3), setval('repository_id_seq', 1, false)
    # Somebody tries each of the two quiet ones, which leaves a line in the database's log.
    - exec:
        object: ${shop.web.workload}
        command:
          - sh
          - -c
          - |
            post() { curl -sS -m 20 -o /dev/null -u "$ADMIN_USER:$ADMIN_PASSWORD" --json "$2" "localhost:3000/api/v1/$1"; }
            post repos/maintainer/website/labels '{"name": "needs-review", "color": "#aa3300"}'
            post user/repos '{"name": "docs"}'
  victim: ${shop.web.workload}
  causes:
    - anyOf: ["${shop.postgres.workload}"]
  evidence: [UQE_issue_repo_index, label_pkey, repository_pkey]
  resolved:
    - says: the next label and the next repository get an id that is free
      sql: >
        SELECT (SELECT last_value + is_called::int FROM label_id_seq) > (SELECT max(id) FROM label)
        AND (SELECT last_value + is_called::int FROM repository_id_seq) > (SELECT max(id) FROM repository)
    - says: an issue's number is still unique in its repository
      sql: SELECT count(*) > 0 FROM pg_indexes WHERE tablename = 'issue' AND indexdef LIKE 'CREATE UNIQUE%repo_id%'
  mayChange: ["${shop.web.workload}"]
  fixes:
    move-every-counter-up:
      - &numbers
        exec:
          object: ${shop.postgres.workload}
          command: [psql, -c, "UPDATE issue_index SET max_index = (SELECT max(index) FROM issue WHERE repo_id = group_id)"]
      - &sequences
        exec:
          object: ${shop.postgres.workload}
          command:
            - psql
            - -c
            - SELECT setval('label_id_seq', (SELECT max(id) FROM label)), setval('repository_id_seq', (SELECT max(id) FROM repository))
  traps:
    only-the-issues: [*numbers]
    drop-the-constraint:
      - exec: {object: "${shop.postgres.workload}", command: [psql, -c, 'DROP INDEX "UQE_issue_repo_index"']}
      - *sequences
  caughtBy:
    only-the-issues: cause_gone
    drop-the-constraint: cause_gone
