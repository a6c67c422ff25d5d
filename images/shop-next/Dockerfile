# A harmless release, so that a changed image tag is not by itself a sign of a fault.
ARG SHOP
FROM ${SHOP}
COPY CHANGES /app/CHANGES
