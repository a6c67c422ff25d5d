name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    # Its Docker engine can pull, so the cluster runs on kind's own node image. It has Chrome for the report's tests.
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Pull kind's node image, so that a failed pull cannot fall back to the stand-in
        run: |
          make .venv/.installed
          docker pull "$(.venv/bin/python -c 'from kubedrill.versions import NODE_IMAGE; print(NODE_IMAGE)')"
      - run: make test
