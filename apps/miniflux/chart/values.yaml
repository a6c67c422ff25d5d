image: miniflux:2.2
# The first user, who is an administrator.
admin: reader
postgresql:
  image: postgresql:17
  maxConnections: 30
