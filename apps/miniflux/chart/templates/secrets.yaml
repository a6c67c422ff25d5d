apiVersion: v1
kind: Secret
metadata: {name: {{ .Release.Name }}}
stringData:
  admin-password: {{ randAlphaNum 20 | quote }}
---
apiVersion: v1
kind: Secret
metadata: {name: {{ .Release.Name }}-db}
stringData:
  postgres-password: {{ randAlphaNum 20 | quote }}
  password: {{ randAlphaNum 20 | quote }}
