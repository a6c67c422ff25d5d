FROM python:3.13-slim
RUN apt-get update \
 && apt-get install --yes --no-install-recommends curl jq procps \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home --shell /bin/bash app \
 && install --directory --mode=1777 /incident
# The agent is not root, so it can change neither the snapshot nor the Python that verifies its answer.
COPY snapshot /incident/snapshot
# COPY keeps the files' modes, which a checkout under a strict umask has narrowed.
RUN chmod -R a+rX,go-w /incident/snapshot
WORKDIR /incident
