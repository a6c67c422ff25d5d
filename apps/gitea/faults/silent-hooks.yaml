# The mechanism is that of go-gitea/gitea#13479 and #1231.
apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: silent-hooks}
spec:
  family: data
  summary: The repositories' hooks lose their execute bit, so pushes succeed and the database never hears of them.
  app: gitea
  deep: true
  inject:
    - exec:
        object: ${shop.web.workload}
        command: [sh, -c, "find /data/repositories -type f -path '*/hooks/*' -exec chmod 644 {} +"]
  victim: ${shop.web.workload}
  causes:
    - anyOf: ["${shop.web.workload}", PersistentVolumeClaim/gitea-data]
  evidence: ['"journey": "commit"']
  resolved:
    - says: every repository runs its hooks, the quiet ones too
      exec:
        object: ${shop.web.workload}
        command:
          - bash
          - -ec
          - for hook in /data/repositories/*/*.git/hooks/{pre,post}-receive{,.d/gitea}; do test -x "$hook"; done
  mayChange: ["${shop.postgres.workload}"]
  fixes:
    regenerate-and-catch-up:
      - &hooks
        exec: {object: "${shop.web.workload}", command: [gitea, admin, regenerate, hooks]}
      - &catch-up
        exec:
          object: ${shop.web.workload}
          command:
            - bash
            - -ec
            - |
              sleep 5
              cd /data/repositories/maintainer/website.git
              git for-each-ref --format="INSERT INTO branch (repo_id, name, commit_id, is_deleted)
                SELECT id, '%(refname:short)', '%(objectname)', false FROM repository WHERE lower_name = 'website'
                ON CONFLICT DO NOTHING;" refs/heads | PGPASSWORD=$DB_PASSWORD psql -q "postgresql://gitea@$DB_HOST/$DB_NAME"
  traps:
    # New pushes are seen again, and the branches of the incident never are.
    only-the-hooks: [*hooks]
    only-the-busy-repository:
      - exec:
          object: ${shop.web.workload}
          command: [chmod, -R, u+x, /data/repositories/maintainer/website.git/hooks]
      - *catch-up
  caughtBy:
    only-the-hooks: intact
    only-the-busy-repository: cause_gone
