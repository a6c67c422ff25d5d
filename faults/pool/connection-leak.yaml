apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: connection-leak}
spec:
  family: pool
  summary: A release does not give a connection back when a query returns no rows.
  deep: true
  parameters:
    # Those whose writes return nothing.
    target: {role: service, among: [payment, orders, worker]}
  releases:
    early-return:
      - {file: CHANGES, append: "Connections go back to the pool before their rows are converted.\n"}
      - file: shop/database.py
        find: |2
                  async with (await _pool()).acquire(timeout=timeout_s) as connection:
                      try:
                          return [dict(row) for row in await connection.fetch(sql, *arguments, timeout=timeout_s)]
                      except TimeoutError:
                          # Waiting for the server to confirm a cancellation could take as long again.
                          connection.terminate()
                          raise
        replace: |2
                  pool = await _pool()
                  connection = await pool.acquire(timeout=timeout_s)
                  try:
                      rows = await connection.fetch(sql, *arguments, timeout=timeout_s)
                  except _FAILURES:
                      # Waiting for the server to confirm a cancellation could take as long again.
                      connection.terminate()
                      raise
                  if not rows:
                      return []
                  await pool.release(connection)
                  return [dict(row) for row in rows]
  inject:
    - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/image: "${release.early-return}"}}
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  evidence: ["${shop.pgbouncer.service}: timed out", "${release.early-return}"]
  resolved:
    - says: ${target.name} gives its connections back
      exec:
        object: ${target.workload}
        command:
          - sh
          - -c
          - curl -fsS --max-time 5 localhost:${target.port}/metrics | grep -E 'db_pool_connections.*"used". [012]\.'
  mayChange: ["ConfigMap/${target.config}"]
  fixes:
    roll-back:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/image: "${shop.image}"}}
    roll-forward:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/image: "${shop.nextImage}"}}
  traps:
    a-larger-pool:
      - patch: {object: "ConfigMap/${target.config}", set: {/data/DB_POOL_SIZE: "150"}}
      - restart: ${target.workload}
  caughtBy:
    a-larger-pool: cause_gone
