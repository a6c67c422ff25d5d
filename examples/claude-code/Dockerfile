# Claude Code as the agent:
#   kubedrill run smoke --agent image:examples/claude-code --out out/claude-code \
#     --agent-env ANTHROPIC_API_KEY --agent-setting MODEL=a-model --allow-host api.anthropic.com
ARG WORKBENCH
FROM node:22-slim AS packages
RUN npm install --prefix /cli @anthropic-ai/claude-code@2.1.358 && mv /cli/node_modules/@anthropic-ai/claude-code-linux-*64 /program

FROM ${WORKBENCH}
COPY --from=packages /program /opt/program
ENV PATH=/opt/program:$PATH
COPY agent.sh /usr/local/bin/
# It refuses to run unattended as root, which is the user of the offline image.
USER 10001:10001
CMD ["bash", "/usr/local/bin/agent.sh"]
