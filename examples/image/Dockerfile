# A container as the agent, live or offline:
#   kubedrill run sample --agent image:examples/image --out out/image
# kubedrill sets WORKBENCH to its own sandbox's image. Any other base will do.
ARG WORKBENCH
FROM ${WORKBENCH}
COPY agent.sh /usr/local/bin/
CMD ["bash", "/usr/local/bin/agent.sh"]
