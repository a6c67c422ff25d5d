{{- define "gitea.selector" -}}
{app.kubernetes.io/name: {{ index . 1 }}, app.kubernetes.io/instance: {{ (index . 0).Release.Name }}}
{{- end }}

{{- define "gitea.metadata" -}}
{name: {{ index . 1 }}, labels: {app.kubernetes.io/instance: {{ (index . 0).Release.Name }}, app.kubernetes.io/managed-by: Helm}}
{{- end }}

{{- define "gitea.podSecurity" -}}
{runAsNonRoot: true, runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch, seccompProfile: {type: RuntimeDefault}}
{{- end }}

{{- define "gitea.containerSecurity" -}}
{allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
{{- end }}
