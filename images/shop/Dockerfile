ARG LIBRARIES
FROM ${LIBRARIES}
WORKDIR /app
COPY shop/ /app/shop/
RUN python -m compileall -q /app
# The services speak no TLS, and aiohttp would read every root certificate twice each time that one starts.
ENV SSL_CERT_FILE=/dev/null
USER 10001:10001
