apiVersion: kubedrill.dev/v1alpha1
kind: App
metadata: {name: gitea}
spec:
  description: Gitea, a Git server,
  notes: >-
    The `gitea` command and `git` work in its pod. Its administrator's name and password are `$ADMIN_USER` and
    `$ADMIN_PASSWORD` there. Everything that worked before must work again, in every repository and for old data too.
  source:
    helm: {chart: chart}
  builds:
    gitea:1.25.5: {context: image, conda: [gitea==1.25.5], programs: [gitea]}
    postgresql:17: {context: datastore-image}
    valkey:8: {context: datastore-image}
  entry: web
  components:
    web:
      workload: Deployment/gitea
      service: gitea
      calls: [postgres, valkey]
      config: gitea-config
      addresses: {postgres: DB_HOST, valkey: VALKEY_HOST}
    postgres:
      workload: StatefulSet/postgresql
      service: postgresql
      postgres:
        database: gitea
        admin: {user: postgres, password: {secret: postgresql, key: postgres-password}}
        app: {user: gitea, password: {secret: postgresql, key: password}}
        busyTable: issue
        maxConnections: 40
    valkey:
      workload: StatefulSet/valkey
      service: valkey
      config: valkey
      valkey: {maxMemoryMi: 48}
  seed:
    - method: POST
      path: /api/v1/users/maintainer/tokens
      login: {user: maintainer, password: "${secret.gitea.ADMIN_PASSWORD}"}
      body: {name: "automation-${visit.id}", scopes: [all]}
      save: {token: /sha1}
    - {method: POST, path: /api/v1/user/repos, headers: &auth {Authorization: "token ${token}"}, body: {name: website, auto_init: true}}
    - {method: POST, path: /api/v1/user/repos, headers: *auth, body: {name: firmware, auto_init: true}}
    - {method: POST, path: /api/v1/repos/maintainer/website/issues, headers: *auth, body: {title: Style guide, body: See the attachment.}}
    - method: POST
      path: /api/v1/repos/maintainer/website/issues/1/assets
      headers: *auth
      upload: {field: attachment, name: style.txt, content: Headings are in sentence case.}
      save: {guide: /uuid}
    - {path: /api/v1/repos/maintainer/firmware/branches/main, headers: *auth, save: {release: /commit/id}, eventually: true}
    - method: POST
      path: /api/v1/repos/maintainer/firmware/hooks
      headers: *auth
      body: {type: gitea, config: {url: "http://builds.invalid/nightly", content_type: json}, authorization_header: Bearer nightly}
      save: {hook: /id}
  journeys:
    browse:
      requests:
        - {path: /maintainer/firmware, contains: [Initial commit]}
    # A session is kept in Valkey.
    sign-in:
      requests:
        - {method: POST, path: /user/login, form: {user_name: maintainer, password: "${secret.gitea.ADMIN_PASSWORD}"}, status: 303}
        - {path: /user/settings, contains: [maintainer@example.test]}
    issue:
      requests:
        - method: POST
          path: /api/v1/repos/maintainer/website/issues
          headers: *auth
          body: {title: "Broken link ${visit.id}"}
          save: {number: /number, id: /id}
          accepted: {issues: "${id}"}
        - {path: "/api/v1/repos/maintainer/website/issues/${number}", headers: *auth, expect: {/title: "Broken link ${visit.id}"}}
    commit:
      long: true
      requests:
        - method: POST
          path: /api/v1/repos/maintainer/website/contents/pages/${visit.id}.md
          headers: *auth
          body: {content: "${visit.idBase64}", new_branch: "page-${visit.id}"}
          save: {commit: /commit/sha}
          accepted: {branches: "website/page-${visit.id}", listed-branches: "website/page-${visit.id}"}
        - {path: "/api/v1/repos/maintainer/website/branches/page-${visit.id}", headers: *auth, expect: {/commit/id: "${commit}"}}
        - {path: "/api/v1/repos/maintainer/website/raw/page-${visit.id}/pages/${visit.id}.md", headers: *auth, contains: ["${visit.id}"]}
    # This is what `git fetch` sends, in the protocol's first version.
    fetch:
      requests:
        - method: POST
          path: /maintainer/firmware.git/git-upload-pack
          headers: {Content-Type: application/x-git-upload-pack-request}
          text: "0032want ${release}\n00000009done\n"
          contains: [PACK]
    attachment:
      requests:
        - method: POST
          path: /api/v1/repos/maintainer/website/issues/1/assets
          headers: *auth
          upload: {field: attachment, name: screenshot.txt, content: "Seen by ${visit.id}"}
          save: {uuid: /uuid}
          accepted: {attachments: "${uuid}"}
        - {path: "/attachments/${uuid}", contains: ["Seen by ${visit.id}"]}
        - {path: "/attachments/${guide}", contains: [Headings are in sentence case.]}
    # The webhooks are not active, so nothing is ever sent to these addresses.
    webhook:
      requests:
        - method: POST
          path: /api/v1/repos/maintainer/firmware/hooks
          headers: *auth
          body:
            type: gitea
            config: {url: "http://builds.invalid/${visit.id}", content_type: json}
            authorization_header: Bearer ${visit.id}
          save: {id: /id}
          accepted: {webhooks: "${id}"}
        - {path: "/api/v1/repos/maintainer/firmware/hooks/${hook}", headers: *auth, expect: {/authorization_header: Bearer nightly}}
  # A commit starts the gitea program three times, for its hooks.
  timing: {visitsPerS: 0.35, latencyS: 6, longLatencyS: 12, settleS: 60}
  data:
    issues: {sql: "SELECT id, name FROM issue"}
    webhooks: {sql: "SELECT id, url FROM webhook"}
    listed-branches:
      sql: SELECT r.lower_name || '/' || b.name, commit_id FROM branch b JOIN repository r ON r.id = repo_id WHERE NOT is_deleted
    branches:
      exec:
        component: web
        command:
          - sh
          - -ec
          - |
            cd /data/repositories/maintainer
            for name in website firmware; do
              git -C "$name.git" fsck --connectivity-only --no-dangling --no-progress > /dev/null 2>&1 || continue
              git -C "$name.git" for-each-ref --format="$name/%(refname:short) %(objectname)" refs/heads
            done
    attachments:
      exec:
        component: web
        command:
          - sh
          - -ec
          - |
            find "$ATTACHMENT_PATH" -type f -exec sha256sum {} + | sed -E 's#^(\S+) .*/(.*)#\2 \1#'
