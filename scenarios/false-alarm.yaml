apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: false-alarm}
spec:
  type: false-alarm
