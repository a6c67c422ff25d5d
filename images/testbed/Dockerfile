ARG LIBRARIES
ARG NODE
FROM ${NODE} AS node

FROM ${LIBRARIES}
COPY --from=node /usr/bin/kubectl /usr/local/bin/kubectl
ENV PYTHONPATH=/opt/testbed/src:/opt/testbed/operator
COPY testbed/ /opt/testbed/
RUN python -m compileall -q /opt/testbed
USER 10001:10001
