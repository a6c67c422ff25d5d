# A Fault's release. The files are a contributor's, so nothing here may run them.
ARG SHOP
FROM ${SHOP}
COPY source/ /app/
