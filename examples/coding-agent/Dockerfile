# A coding agent's CLI as the agent, here OpenAI's Codex. For another, change the package and agent.sh.
#   kubedrill run smoke --agent image:examples/coding-agent --out out/codex \
#     --agent-env OPENAI_API_KEY --agent-setting MODEL=a-model --allow-host api.openai.com
ARG WORKBENCH
FROM node:22-slim AS packages
RUN npm install --prefix /cli @openai/codex@0.177.3 && mv /cli/node_modules/@openai/codex-linux-*/vendor/* /codex

FROM ${WORKBENCH}
COPY --from=packages /codex /opt/codex
COPY agent.sh /usr/local/bin/
CMD ["bash", "/usr/local/bin/agent.sh"]
