gitea:
  image: gitea:1.25.5
  memory: 352Mi
  # The first user, who is an administrator.
  admin: maintainer
postgresql:
  image: postgresql:17
  maxConnections: 40
valkey:
  image: valkey:8
  maxMemoryMi: 48
