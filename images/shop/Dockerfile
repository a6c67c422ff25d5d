ARG LIBRARIES
FROM ${LIBRARIES}
WORKDIR /app
COPY shop/ /app/shop/
RUN python -m compileall -q /app
USER 10001:10001
