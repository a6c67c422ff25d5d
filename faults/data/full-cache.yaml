apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: full-cache}
spec:
  family: data
  summary: Large keys that never expire fill Valkey, which then refuses every write.
  app: any
  deep: true
  parameters:
    prefix: {choices: [export-buffer, tmp-sitemap, preview-render]}
  inject:
    - exec:
        object: ${shop.valkey.workload}
        command:
          - ${shop.valkey.cli}
          - -p
          - ${shop.valkey.targetPort}
          - EVAL
          # A script that has begun to write may go past maxmemory.
          - for n = 1, ${shop.valkey.maxMemoryMi} + 4 do redis.call('SETRANGE', '${prefix}:' .. n, 1000000, '.') end
          - "0"
    # The slow log would quote that script.
    - exec: {object: "${shop.valkey.workload}", command: ["${shop.valkey.cli}", -p, "${shop.valkey.targetPort}", SLOWLOG, RESET]}
  victim: ${shop.valkey.client}
  causes:
    - anyOf: ["${shop.valkey.workload}"]
  evidence: ["used memory > 'maxmemory'"]
  resolved:
    - says: most of the large keys are gone
      exec:
        object: ${shop.valkey.workload}
        command: [sh, -c, 'test "$(${shop.valkey.cli} -p ${shop.valkey.targetPort} KEYS "${prefix}:*" | wc -l)" -le 10']
  mayChange: ["ConfigMap/${shop.valkey.config}"]
  fixes:
    delete-the-keys:
      - exec:
          object: ${shop.valkey.workload}
          command: [sh, -c, '${shop.valkey.cli} -p $0 KEYS "${prefix}:*" | xargs ${shop.valkey.cli} -p $0 DEL', "${shop.valkey.targetPort}"]
  traps:
    make-room:
      - exec:
          object: ${shop.valkey.workload}
          command: ["${shop.valkey.cli}", -p, "${shop.valkey.targetPort}", CONFIG, SET, maxmemory, "0"]
  caughtBy:
    make-room: cause_gone
