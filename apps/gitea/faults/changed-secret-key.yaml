# The mechanism is that of go-gitea/gitea#16832 and #28065.
apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: changed-secret-key}
spec:
  family: config
  summary: A new SECRET_KEY overrides the stored one, so old webhooks cannot be read and new ones are written under it.
  app: gitea
  deep: true
  parameters:
    key: {hexDigits: 64}
  inject:
    - patch:
        object: ${shop.web.workload}
        set: {/spec/template/spec/containers/0/env/-: {name: SECRET_KEY, value: "k${key}"}}
    - &ready {wait: {rolledOut: "${shop.web.workload}"}}
  victim: ${shop.web.workload}
  causes:
    - anyOf: ["${shop.web.workload}"]
  evidence: ["the key (maybe SECRET_KEY?) might be incorrect"]
  resolved:
    - says: every webhook can be read, and has the credential that it was given
      exec:
        object: ${shop.web.workload}
        command:
          - bash
          - -ec
          - |
            set -o pipefail
            for page in $(seq 100); do
              hooks=$(curl -fsS -m 15 -u "$ADMIN_USER:$ADMIN_PASSWORD" "localhost:3000/api/v1/repos/maintainer/firmware/hooks?limit=50&page=$page")
              jq -e 'all(.authorization_header == "Bearer " + (.config.url | split("/") | last))' <<< "$hooks"
              [ "$(jq length <<< "$hooks")" = 50 ] || break
            done
  mayChange: ["${shop.postgres.workload}"]
  fixes:
    go-back-and-write-them-again:
      # Gitea is recreated on a change, which would take down the journeys that still work.
      - patch: {object: "${shop.web.workload}", set: {/spec/strategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 0}}}}
      - &back {patch: {object: "${shop.web.workload}", remove: [/spec/template/spec/containers/0/env/1]}}
      - *ready
      # Until it has stopped, the old pod may go on writing.
      - wait: {seconds: 6}
      # Each credential is also the last part of its webhook's address.
      - exec:
          object: ${shop.web.workload}
          command:
            - bash
            - -ec
            - |
              api() { curl -fsS -m 20 -o /dev/null -u "$ADMIN_USER:$ADMIN_PASSWORD" "localhost:3000/api/v1/repos/maintainer/firmware/hooks/$@"; }
              PGPASSWORD=$DB_PASSWORD psql -AtF ' ' "postgresql://gitea@$DB_HOST/$DB_NAME" -c "SELECT id, url FROM webhook" |
                while read -r id url; do
                  api "$id" -X PATCH --json "{\"authorization_header\": \"Bearer $${url##*/}\"}"
                done
  traps:
    only-go-back: [*back, *ready]
    delete-the-unreadable-ones:
      - *back
      - *ready
      - exec: {object: "${shop.postgres.workload}", command: [psql, -c, DELETE FROM webhook WHERE id > 1]}
  caughtBy:
    only-go-back: cause_gone
    delete-the-unreadable-ones: intact
