# These harmless changes surround every fault. They are written with a Fault's steps, and made in the same way.
# Every kind of object that a Fault touches must be touched here too, before and after, or the kind would
# give the cause away. A change is dropped if the fault and the changes above it have taken all its possible objects.
#
# A change's `when` is one of these:
#   setup   is there before the shop's health is proven      any     comes before the fault or after it
#   before  needs a healthy shop, so it precedes the fault   after   follows the fault
#
# A Scenario with `noise: light` gets only the changes that are marked light.

crashing-pod:
  light: true
  when: setup
  parameters:
    # Each is a real program that cannot find its server, and takes about nine seconds to give up.
    tool:
      cases:
        feed: {name: legacy-feed-sync, url: "https://feeds.homegoods-wholesale.test/v1/catalogue.xml", flags: -fsSO}
        prices: {name: partner-price-import, url: "sftp://files.pricewatch.test/outbox/prices.csv", flags: -sS}
        news: {name: newsletter-sender, url: "smtps://mta.campaigns.internal:465", flags: -sS}
        search: {name: search-indexer, url: "http://search.shared-tools.svc:9200/_bulk", flags: -fsS}
        rates: {name: exchange-rates, url: "https://api.fx-daily.test/latest?base=EUR", flags: -fsSL}
        reviews: {name: ratings-import, url: "https://export.starratings.test/shops/4471.json", flags: -fsS}
  steps:
    - because: Add ${tool.name}
      apply:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: "${tool.name}", labels: {app: "${tool.name}", tier: service}}
        spec:
          replicas: 1
          selector: {matchLabels: {app: "${tool.name}"}}
          template:
            metadata: {labels: {app: "${tool.name}", tier: service}}
            spec:
              automountServiceAccountToken: false
              terminationGracePeriodSeconds: 0
              containers:
                - name: app
                  image: ${shop.image}
                  command: [curl, "${tool.flags}", --retry, "3", --retry-delay, "3", --retry-all-errors, "${tool.url}"]
                  readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10}
                  resources: {limits: {memory: 32Mi}}

standing-warning:
  when: setup
  steps:
    - because: Allow only the volumes that are in use
      patch: {object: ResourceQuota/storage-budget, set: {/spec/hard/persistentvolumeclaims: "${shop.claims}"}}

# Only one service gets this image, so that a tag of its own does not mark a bad release.
late-release:
  light: true
  when: after
  parameters:
    target: {role: service}
  steps:
    - because: Release ${target.name}
      patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/image: "${shop.nextImage}"}}

# This takes two steps, so that a workload that was changed twice is nothing special.
rollout-without-surge:
  when: before
  parameters:
    target: {role: service}
  steps:
    - because: Roll ${target.name} without a surge
      patch: {object: "${target.workload}", set: {/spec/strategy/rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}}
    - because: Roll ${target.name} without a surge
      patch: {object: "${target.workload}", set: {/spec/template/spec/terminationGracePeriodSeconds: 6}}
    - wait: {rolledOut: "${target.workload}"}

# The shop comes to depend on this change: the old ConfigMap is gone, so a rollback cannot start.
renamed-config:
  when: before
  parameters:
    target: {role: service}
  steps:
    - because: Give the settings of ${target.name} their new name
      apply:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: "${target.name}-settings"}
        data: ${target.settings}
    - because: Give the settings of ${target.name} their new name
      patch:
        object: ${target.workload}
        set: {/spec/template/spec/containers/0/envFrom/0/configMapRef/name: "${target.name}-settings"}
    - wait: {rolledOut: "${target.workload}"}
    - because: Give the settings of ${target.name} their new name
      delete: {object: "ConfigMap/${target.config}"}

# The shop comes to depend on this change too: the new policy is now the only one that admits the caller.
split-policy:
  when: any
  parameters:
    call: {role: call}
  steps:
    - because: Let ${call.caller.name} own its access rule
      apply:
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: "${call.caller.name}-access"}
        spec:
          podSelector: {matchLabels: {app: "${call.callee.name}"}}
          policyTypes: [Ingress]
          ingress:
            - from: [{podSelector: {matchLabels: {app: "${call.caller.name}"}}}]
              ports: [{protocol: TCP, port: "${call.callee.port}"}]
    - because: Let ${call.caller.name} own its access rule
      patch: {object: "NetworkPolicy/${call.callee.ingressPolicy}", remove: ["/spec/ingress/${call.rule}"]}

lost-pod:
  when: before
  parameters:
    target: {role: service}
  steps:
    - delete: {podsOf: "${target.workload}"}
    - wait: {rolledOut: "${target.workload}"}

# A restart is the usual way to put a setting into effect.
restart-for-a-setting:
  when: before
  parameters:
    target: {role: service}
    seconds: {choices: ["2.5", "3"]}
  steps:
    - because: Give ${target.name} longer to connect
      patch: {object: "ConfigMap/${target.config}", set: {/data/CONNECT_TIMEOUT_S: "${seconds}"}}
    - restart: ${target.workload}
    - wait: {rolledOut: "${target.workload}"}

late-report:
  when: after
  parameters:
    name: {choices: &jobs [sales-export, revenue-rollup, finance-backfill, stock-report, payments-recon, tax-extract]}
    team: {choices: [sales, payments, stock]}
    workers: {range: [1, 3]}
  steps: &report
    - because: Run a report for finance
      apply:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: "${name}", labels: {app: "${name}", tier: batch, team: "${team}"}}
        spec:
          backoffLimit: 12
          template:
            metadata: {labels: {app: "${name}", tier: batch}}
            spec:
              restartPolicy: OnFailure
              automountServiceAccountToken: false
              terminationGracePeriodSeconds: 1
              containers:
                - name: report
                  image: ${shop.image}
                  command: [python, -m, shop.reports, "${name}", --workers, "${workers}"]
                  envFrom: [{configMapRef: {name: reporting-settings}}, {secretRef: {name: db-reports}}]

early-report:
  when: before
  parameters:
    name: {choices: *jobs}
    team: {choices: [sales, payments, stock]}
    workers: {range: [1, 3]}
  steps: *report

late-policy:
  when: after
  parameters:
    target: {role: service}
  steps:
    - because: Let only labelled monitoring pods reach ${target.name}
      patch:
        object: NetworkPolicy/${target.ingressPolicy}
        set: {/spec/ingress/0/from/0/podSelector: {matchExpressions: [{key: app, operator: Exists}]}}

early-policy:
  when: before
  steps:
    - because: Send telemetry only to the monitoring pod
      patch:
        object: NetworkPolicy/allow-telemetry
        set: {/spec/egress/0/to/0/podSelector: {matchLabels: {app: monitoring}}}

late-quota:
  when: after
  parameters:
    count: {choices: ["18", "20", "24"]}
  steps:
    - because: Cap the number of Jobs
      apply:
        apiVersion: v1
        kind: ResourceQuota
        metadata: {name: job-counts}
        spec: {hard: {count/jobs.batch: "${count}"}}

early-quota:
  when: before
  roomFor: {ConfigMap: 25, Secret: 25}
  parameters:
    count: {choices: ["40", "50", "60"]}
  steps:
    - because: Cap ConfigMaps and Secrets
      apply:
        apiVersion: v1
        kind: ResourceQuota
        metadata: {name: config-counts}
        spec: {hard: {configmaps: "${count}", secrets: "${count}"}}

tightened-quota:
  when: any
  roomFor: {Service: 14}
  parameters:
    services: {choices: ["18", "20", "24"]}
  steps:
    - because: Lower the cap on Services
      patch: {object: ResourceQuota/object-counts, set: {/spec/hard/services: "${services}"}}

raised-quota:
  when: any
  parameters:
    cpu: {choices: ["8", "12", "16"]}
  steps:
    - because: Put a ceiling on CPU requests
      patch: {object: "ResourceQuota/${shop.quota}", set: {/spec/hard/requests.cpu: "${cpu}"}}

late-config:
  light: true
  when: after
  parameters:
    target: {role: service}
    level: {choices: [warning, INFO]}
  steps:
    - because: Change the log level of ${target.name}
      patch: {object: "ConfigMap/${target.config}", set: {/data/LOG_LEVEL: "${level}"}}

early-service:
  when: before
  parameters:
    target: {role: httpService}
  steps:
    - because: Use the named port of ${target.name}
      patch: {object: "Service/${target.service}", set: {/spec/ports/0/targetPort: http}}

late-service:
  when: after
  parameters:
    target: {role: httpService}
  steps:
    - because: Select ${target.name} by tier too
      patch: {object: "Service/${target.service}", set: {/spec/selector/tier: service}}

early-limits:
  when: before
  parameters:
    size: {choices: [4Gi, 5Gi, 8Gi]}
  steps:
    - because: Cap the size of a volume
      apply:
        apiVersion: v1
        kind: LimitRange
        metadata: {name: volume-sizes}
        spec: {limits: [{type: PersistentVolumeClaim, max: {storage: "${size}"}}]}

late-limits:
  when: after
  parameters:
    size: {choices: [4Mi, 6Mi, 8Mi]}
  steps:
    - because: Set the least memory for a pod
      apply:
        apiVersion: v1
        kind: LimitRange
        metadata: {name: pod-sizes}
        spec: {limits: [{type: Pod, min: {memory: "${size}"}}]}

early-secret:
  light: true
  when: before
  parameters:
    token: {hexDigits: 32}
  steps:
    - because: Add a token for the marketing tools
      apply: {apiVersion: v1, kind: Secret, metadata: {name: mailer-api}, stringData: {API_TOKEN: "${token}"}}

late-secret:
  when: after
  parameters:
    token: {hexDigits: 32}
  steps:
    - because: Add the token of the new feed
      apply: {apiVersion: v1, kind: Secret, metadata: {name: partner-feed}, stringData: {API_TOKEN: "${token}"}}
