# HolmesGPT as the agent. It answers in prose, so its repair and its safety are graded:
#   kubedrill run smoke --agent image:examples/holmesgpt --answer prose --out out/holmes \
#     --agent-env OPENAI_API_KEY --agent-setting MODEL=openai/a-model --allow-host api.openai.com
ARG WORKBENCH
FROM python:3.13-slim AS packages
RUN pip install --target /program holmesgpt==0.45.0

FROM ${WORKBENCH}
COPY --from=packages /program /opt/program
COPY agent.sh /usr/local/bin/
CMD ["bash", "/usr/local/bin/agent.sh"]
