# The base must have PostgreSQL 17 on its PATH, and the user 10001.
ARG BASE
FROM ${BASE}
COPY start.sh /usr/local/bin/start-postgres
ENV PGDATA=/data/cluster PGHOST=/tmp
USER 10001:10001
# PostgreSQL takes this signal to mean that it should not wait for its clients.
STOPSIGNAL SIGINT
ENTRYPOINT ["bash", "/usr/local/bin/start-postgres"]
