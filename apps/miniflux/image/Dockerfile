# The base must have Debian's package miniflux.
ARG BASE
FROM ${BASE}
USER 65534:65534
CMD ["/usr/bin/miniflux"]
