ARG BASE
ARG NODE
FROM ${NODE} AS node

FROM ${BASE}
COPY --from=node /usr/bin/kubectl /usr/local/bin/kubectl
WORKDIR /home/app
USER 10001:10001
