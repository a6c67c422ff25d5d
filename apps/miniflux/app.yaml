apiVersion: kubedrill.dev/v1alpha1
kind: App
metadata: {name: miniflux}
spec:
  description: Miniflux, a feed reader,
  source:
    helm: {chart: chart}
  builds:
    miniflux:2.2: {context: image, debian: [miniflux]}
    postgresql:17: {context: postgres-image}
  entry: miniflux
  components:
    miniflux:
      workload: Deployment/miniflux
      service: miniflux
      calls: [db]
      config: miniflux
      addresses: {db: PGHOST}
    db:
      workload: StatefulSet/miniflux-db
      service: miniflux-db
      postgres:
        database: miniflux
        admin: {user: postgres, password: {secret: miniflux-db, key: postgres-password}}
        app: {user: miniflux, password: {secret: miniflux-db, key: password}}
        busyTable: feeds
        maxConnections: 30
  # Feeds come in by OPML import, which fetches nothing.
  seed:
    - method: POST
      path: /v1/categories
      login: &reader {user: reader, password: "${secret.miniflux.admin-password}"}
      body: {title: Engineering}
      save: {engineering: /id}
    - method: POST
      path: /v1/import
      login: *reader
      headers: &xml {Content-Type: application/xml}
      text: >-
        <opml version="2.0"><body><outline text="Engineering">
        <outline text="Release notes" xmlUrl="http://feeds.invalid/releases.xml" htmlUrl="http://feeds.invalid/"/>
        </outline></body></opml>
  journeys:
    browse:
      requests:
        - {path: /, contains: [Miniflux, password]}
        - {path: "/v1/categories/${engineering}/feeds", login: *reader, expect: {/0/title: Release notes}}
        - {path: /v1/export, login: *reader, contains: ["http://feeds.invalid/releases.xml"]}
    organise:
      requests:
        - method: POST
          path: /v1/categories
          login: *reader
          body: {title: "Topic ${visit.id}"}
          save: {id: /id}
          accepted: {categories: "${id}"}
        - {path: /v1/categories, login: *reader, contains: ["Topic ${visit.id}"]}
    subscribe:
      requests:
        - method: POST
          path: /v1/categories
          login: *reader
          body: {title: "Blogs ${visit.id}"}
          save: {category: /id}
          accepted: {categories: "${category}"}
        - method: POST
          path: /v1/import
          login: *reader
          headers: *xml
          text: >-
            <opml version="2.0"><body><outline text="Blogs ${visit.id}">
            <outline text="Blog ${visit.id}" xmlUrl="http://feeds.invalid/${visit.id}.xml" htmlUrl="http://feeds.invalid/"/>
            </outline></body></opml>
        # An import reports success even if it could not store a feed, so only this reply is a promise.
        - path: /v1/categories/${category}/feeds
          login: *reader
          expect: {/0/title: "Blog ${visit.id}"}
          accepted: {feeds: "http://feeds.invalid/${visit.id}.xml"}
    new-account:
      requests:
        - method: POST
          path: /v1/users
          login: *reader
          body: {username: "user-${visit.id}", password: "pw-${visit.id}"}
          save: {id: /id}
          accepted: {users: "${id}"}
        - {path: /v1/me, login: {user: "user-${visit.id}", password: "pw-${visit.id}"}, expect: {/username: "user-${visit.id}"}}
  # Each request checks a password with bcrypt, which costs CPU.
  timing: {visitsPerS: 0.35, latencyS: 6}
  data:
    categories: {sql: "SELECT id, title FROM categories"}
    feeds: {sql: "SELECT feed_url, title FROM feeds"}
    users: {sql: "SELECT id, username FROM users"}
