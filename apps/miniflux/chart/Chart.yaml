apiVersion: v2
name: miniflux
description: The Miniflux feed reader, with PostgreSQL.
version: 1.0.0
appVersion: "2.2"
