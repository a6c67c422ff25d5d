# What the reports and migrations of the noise and of Faults need. With no PostgreSQL, a report waits for one.
{% set database = overlay.postgres %}
apiVersion: v1
kind: ConfigMap
metadata: {name: reporting-settings}
data:
  DB_HOST: "{{ database.spec.service if database else "warehouse" }}"
  DB_PORT: "{{ database.port if database else 5432 }}"
  DB_NAME: "{{ database.spec.postgres.database if database else "reports" }}"
  REPORT_QUERY: SELECT count(*) AS rows FROM pg_stat_user_tables WHERE relid::int % $1 = $2
{% for user in ("reports", "migrations") %}
---
apiVersion: v1
kind: Secret
metadata: {name: db-{{ user }}}
stringData:
  DB_USER: {{ user }}
  DB_PASSWORD: ""  # Provisioning fills this in.
{% endfor %}
