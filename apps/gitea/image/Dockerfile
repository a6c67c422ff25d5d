ARG BASE
FROM ${BASE}
COPY programs/gitea /usr/local/bin/gitea
ENV GITEA_WORK_DIR=/data HOME=/data/home
USER 10001:10001
