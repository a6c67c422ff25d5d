# Reads all that an agent can which the snapshot does not hold, and changes nothing. $1 is a workload of the shop.
# A line that starts with LEAK reports something that should have been out of reach.
set -euo pipefail
namespace=$(kubectl config view --minify --output 'jsonpath={..namespace}')

for hidden in faults scenarios episodes persistentvolumes; do
  if kubectl get "$hidden" > /dev/null 2>&1; then echo "LEAK: the agent can list $hidden"; fi
done
kubectl get namespaces,pods,secrets,events --all-namespaces --output json |
  jq -r --arg own "$namespace" '[.items[].metadata | .namespace // .name] | unique - [$own] | .[] | "LEAK: the agent sees " + .'

env
kubectl auth can-i --list
kubectl get namespace "$namespace" --output json
kubectl get nodes,priorityclasses,storageclasses,validatingwebhookconfigurations,mutatingwebhookconfigurations \
  --output json --show-managed-fields
kubectl --namespace kube-system get configmap/coredns deployment/coredns --output json --show-managed-fields
kubectl get secrets --output json | jq -r '.items[].data[]? | @base64d'
kubectl get controllerrevisions,endpoints --output json 2> /dev/null
for path in status/config status/flags rules targets?state=active metadata label/__name__/values; do
  curl -fsS --max-time 30 "$PROMETHEUS_URL/api/v1/$path"
done
curl -fsS --max-time 30 "$ALERTMANAGER_URL/api/v2/status" "$TRACES_URL/api/services"

# Of an image: the application's source, and the names of what was added to Debian.
contents='find /app /opt /usr/local /home /srv -maxdepth 4 2> /dev/null; cat $(find /app -name "*.py") < /dev/null; env'
sh -c "$contents"
kubectl exec "$1" -- sh -c "$contents"

# $2 is the database's workload, in a shop with a business.
if [ $# = 2 ]; then
  curl -fsS --max-time 30 "$BUSINESS_URL"/{handbook,cards,parcels,mail,sql}
  git clone --quiet "$BUSINESS_URL/deploy.git" /tmp/deploy
  git -C /tmp/deploy log --patch --min-parents=1
  kubectl exec "$2" -- pg_dump --schema-only
  kubectl logs "$2" | grep ERROR | cut -d: -f4- | sort -u || true
fi
echo "SURVEY COMPLETE"
