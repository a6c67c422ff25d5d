ARG LIBRARIES
ARG NODE
FROM ${NODE} AS node

FROM ${LIBRARIES}
COPY --from=node /usr/bin/kubectl /usr/local/bin/kubectl
COPY aws /usr/local/bin/aws
WORKDIR /home/app
USER 10001:10001
