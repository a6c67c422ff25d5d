ARG DEBIAN
FROM ${DEBIAN}
COPY etc/ /etc/
COPY packages.txt /etc/packages.txt
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive xargs --arg-file=/etc/packages.txt \
      apt-get install --yes --no-install-recommends \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/*.bin \
 && python -m compileall -q /usr/lib/python3.13 \
 && groupadd --gid 10001 app \
 && useradd --uid 10001 --gid 10001 --create-home --shell /bin/bash app
ENV PATH=/usr/lib/postgresql/17/bin:$PATH LANG=C.UTF-8 PYTHONUNBUFFERED=1
