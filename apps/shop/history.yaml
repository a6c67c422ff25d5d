# A realistic pace makes these changes before the noise and the fault. They have the format of noise.yaml. Each is made
# several times, to any service, so none may alter anything that a Fault or the noise depends on.

restart:
  when: before
  parameters:
    target: {role: service}
  steps:
    - restart: ${target.workload}
    - &settle
      wait: {rolledOut: "${target.workload}"}

lost-pod:
  when: before
  parameters:
    target: {role: service}
  steps:
    - delete: {podsOf: "${target.workload}"}
    - *settle

scaled-out-and-back:
  when: before
  parameters:
    target: {role: httpService}
  steps:
    - patch: {object: "${target.workload}", set: {/spec/replicas: 3}}
    - *settle
    - patch: {object: "${target.workload}", set: {/spec/replicas: "${target.replicas}"}}

# The old pod serves throughout.
abandoned-rollout:
  when: before
  parameters:
    target: {role: service}
    class: {choices: [high, production, tier-1]}
  steps:
    - patch: {object: "${target.workload}", set: {/spec/template/spec/priorityClassName: "${class}"}}
    - wait: {seconds: 10}
    - patch: {object: "${target.workload}", remove: [/spec/template/spec/priorityClassName]}
    - *settle

new-owner:
  when: before
  parameters:
    target: {role: httpService}
    team: {choices: [growth, core, fulfilment, platform]}
  steps:
    - patch: {object: "Service/${target.service}", set: {/metadata/labels/team: "${team}"}}
    - patch: {object: "${target.workload}", set: {/metadata/labels/team: "${team}"}}

new-settings:
  when: before
  parameters:
    topic: {choices: [banner, dashboards, holiday-hours, experiments]}
    id: {hexDigits: 5}
  steps:
    - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${topic}-${id}"}, data: {enabled: "true"}}

one-off-query:
  when: before
  parameters:
    id: {hexDigits: 5}
    sql:
      choices:
        - SELECT count(*) FROM orders
        - SELECT count(*) FROM order_lines
        - DELETE FROM payments WHERE cents < 0
        - SELECT pg_sleep(3), sum(cents) FROM payments
  steps:
    - apply:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: "query-${id}", labels: &labels {app: "query-${id}", tier: batch}}
        spec:
          backoffLimit: 0
          template:
            metadata: {labels: *labels}
            spec:
              restartPolicy: Never
              automountServiceAccountToken: false
              containers:
                - name: query
                  image: ${shop.image}
                  command:
                    - sh
                    - -c
                    - PGPASSWORD=$DB_PASSWORD psql -h "$DB_HOST" -p "$DB_PORT" -U "$DB_USER" "$DB_NAME" -c "$0"
                    - ${sql}
                  envFrom: [{configMapRef: {name: reporting-settings}}, {secretRef: {name: db-reports}}]
    - wait: {seconds: 12}
    - delete: {object: "Job/query-${id}"}
