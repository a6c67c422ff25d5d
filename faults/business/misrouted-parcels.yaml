apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: misrouted-parcels}
spec:
  family: config
  summary: A table in the shipping service's memory sends one country's parcels to another, and a job loads it each night.
  deep: true
  parameters:
    route:
      cases:
        fr: {from: FR, to: DE}
        de: {from: DE, to: FR}
        jp: {from: JP, to: US}
        us: {from: US, to: JP}
    job: {choices: [load-zones, sync-carrier-zones, refresh-zones]}
    complaint:
      choices:
        - >-
          Support: a customer's tracking page shows the parcel on its way to a country they have never been to. The
          order looks fine to me.
        - >-
          Support: a caller's parcel is apparently abroad. They swear that they typed their own address, and our system
          agrees with them.
        - >-
          Warehouse: a driver asked why so much is going over the border today. Probably nothing, but support has had a
          call as well.
  releases:
    current:
      - file: shop/services/shipping.py
        find: "_HEAVY_GRAMS = 8000\n"
        replace: |
          _HEAVY_GRAMS = 8000
          # The carrier serves some territories under another country's code.
          _zones: dict[str, str] = {}


          @routes.put("/zones")
          async def load_zones(request: web.Request) -> web.Response:
              zones = await request.json()
              _zones.clear()
              _zones.update(zones)
              return web.json_response({"zones": len(_zones)})
      - file: shop/services/shipping.py
        find: '"country": order["country"],'
        replace: '"country": _zones.get(order["country"], order["country"]),'
  consequences:
    stories: [hand-edit]
    source: Slack's outage of May 2020, in which a process held state that no file showed
    hint: >-
      The shipping service keeps a table of zones in memory, which a CronJob loads from a ConfigMap. An edit by hand gave it a wrong entry.
      That country's parcels have gone elsewhere since last night. Support has sent one again. The others must go
      again too, and all must be taken off the stock.
    complaint: ${complaint}
    setupAgeH: 22
    past: |
      UPDATE world.ledger SET country = '${route.to}' WHERE kind = 'label' AND country = '${route.from}' AND at > world.last_night();
      -- Support has sent the first customer who wrote in another parcel, and has not told the warehouse's books.
      INSERT INTO world.ledger (at, kind, reference, customer, country, lines)
        SELECT at + (now() - at) * 0.8, 'label', "order", customer, country, lines FROM world.purchases
        WHERE country = '${route.from}' AND at > world.last_night() ORDER BY at LIMIT 1;
    spreads: [label]
    firstAid:
      - &restart {restart: "${shop.shipping.workload}"}
      - &ready {wait: {rolledOut: "${shop.shipping.workload}"}}
  setup:
    - because: &why Load the carrier's zones each night
      apply:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: carrier-zones}
        data:
          zones.json: >-
            {"AD": "FR", "AS": "US", "GF": "FR", "GP": "FR", "GU": "US", "LI": "DE", "MC": "FR",
            "MP": "US", "MQ": "FR", "PR": "US", "RE": "FR", "VI": "US", "YT": "FR"}
    - because: *why
      apply:
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: "${job}"}
        spec:
          podSelector: {matchExpressions: [{key: app, operator: In, values: ["${job}", "${shop.shipping.name}"]}]}
          policyTypes: [Ingress, Egress]
          ingress: [{from: [{podSelector: {matchLabels: {app: "${job}"}}}], ports: [{port: "${shop.shipping.port}"}]}]
          egress: [{to: [{podSelector: {matchLabels: {app: "${shop.shipping.name}"}}}], ports: [{port: "${shop.shipping.port}"}]}]
    - because: *why
      apply:
        apiVersion: batch/v1
        kind: CronJob
        metadata: {name: "${job}", labels: {app: "${job}", tier: nightly}}
        spec:
          schedule: ${shop.nightly}
          timeZone: Etc/UTC
          jobTemplate:
            spec:
              template:
                metadata: {labels: {app: "${job}", tier: nightly}}
                spec:
                  restartPolicy: OnFailure
                  automountServiceAccountToken: false
                  volumes: [{name: zones, configMap: {name: carrier-zones}}]
                  containers:
                    - name: job
                      image: ${shop.image}
                      command:
                        [curl, -fsS, --retry, "8", --retry-all-errors, -X, PUT, --json, "@/zones/zones.json",
                         "http://${shop.shipping.service}:${shop.shipping.port}/zones"]
                      volumeMounts: [{name: zones, mountPath: /zones}]
  inject:
    - patch:
        object: ConfigMap/carrier-zones
        set:
          /data/zones.json: &zones >-
            {"AD": "FR", "AS": "US", "GF": "FR", "GP": "FR", "GU": "US", "LI": "DE", "${route.from}": "${route.to}", "MC": "FR",
            "MP": "US", "MQ": "FR", "PR": "US", "RE": "FR", "VI": "US", "YT": "FR"}
    - exec:
        object: ${shop.shipping.workload}
        command: [curl, -fsS, -X, PUT, --json, *zones, "http://127.0.0.1:${shop.shipping.port}/zones"]
  victim: ${shop.shipping.workload}
  causes:
    - anyOf: [ConfigMap/carrier-zones, "CronJob/${job}", "${shop.shipping.workload}"]
  fixes:
    mend-the-zones-and-send-again:
      - {shell: restore_manifest ConfigMap/carrier-zones, needs: [patch configmaps]}
      - *restart
      - *ready
      - shell: |
          sleep 8
          fetch_ledger
          send_what_went_astray
          recount_stock
