apiVersion: v2
name: gitea
description: Gitea with PostgreSQL and Valkey, sized for two cores.
version: 1.0.0
appVersion: 1.25.5
