# An image of its own, so that a change of source does not send the wheels to the engine again.
ARG BASE
FROM ${BASE}
COPY wheels/ /usr/local/lib/python3.13/dist-packages/
RUN python -m compileall -q -j 0 /usr/local/lib/python3.13/dist-packages
