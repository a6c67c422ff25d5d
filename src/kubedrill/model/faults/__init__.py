"""The Fault resource's spec: its steps, its checks and its ticket."""
