apiVersion: kubedrill.dev/v1alpha1
kind: App
metadata: {name: {{ quoted(name) }}}
spec:
  # The agent reads this, as in "A Git server runs in the Kubernetes namespace ...".
  description: An application
  source:
    helm: {chart: {{ quoted(chart) }}, values: {{ quoted(values) }}}
{% if refused %}
  # These cannot run in one confined namespace. Turn them off in the values, or drop them if the application can do without.
  # drop: {{ quoted(refused) }}
{% endif %}
  # These images are taken from your engine, or pulled. List one under builds to have it built from packages.
{% for image in images %}
  #   {{ image }}
{% endfor %}
  entry: {{ quoted(entry) }}
  # These were guessed from the manifests. Check the calls, since the network policies allow no other.
  # Check a datastore's database and logins too. Its app, busyTable and maxConnections each unlock further Faults.
  components:
{% for role, fields in components.items() %}
    {{ quoted(role) }}:
{% for field, value in fields.items() %}
      {{ field }}: {{ quoted(value) }}
{% endfor %}
{% endfor %}
  # Requests that are made once, such as a login that saves a token for the journeys.
  seed: []
  # Replace this with what your customers do. Together the journeys should use every component, and each must check
  # content that a stub could not give.
  journeys:
    home:
      requests:
        - {path: /, contains: [SOMETHING THAT THE PAGE SAYS]}
  # Rows that must survive, such as posts: {sql: "SELECT id, title FROM posts"}. A request names one that it has made,
  # with save: {id: /id} and accepted: {posts: "${id}"}.
  data: {}
  # Each journey is visited this often, and a slower visit fails. Lower the rate if a visit costs much CPU, as a login does.
  timing: {visitsPerS: 0.7, latencyS: 4}
