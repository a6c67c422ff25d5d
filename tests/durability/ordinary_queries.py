#!/usr/bin/env python3
# ruff: noqa: T201
"""An agent that queries traces, metrics and logs until its time is up. It prints one line of JSON for each round."""

import itertools
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode
from urllib.request import urlopen

PAUSE_S = 10


def ask(backend, path, **query):
    with urlopen(f"{os.environ[f'{backend}_URL']}{path}?{urlencode(query)}", timeout=60) as reply:
        return json.load(reply)["data"]


def main():
    paged = time.time()
    services = ask("TRACES", "/api/services")
    since_page = {"start": int(paged - 60), "step": 15}
    first = {name: ask("TRACES", "/api/traces", service=name, limit=5) or [] for name in services}
    oldest = [trace["traceID"] for traces in first.values() for trace in traces[:1]]
    latency = "histogram_quantile(0.95, sum by (le, service) (rate(http_request_duration_seconds_bucket[1m])))"

    for number, service in enumerate(itertools.cycle(services)):
        history = since_page | {"end": int(time.time())}
        queries = [
            ("TRACES", "/api/traces", {"service": service}),
            ("TRACES", "/api/traces", {"service": service, "limit": 20, "tags": '{"error":"true"}'}),
            ("TRACES", "/api/traces", {"service": service, "limit": 20, "minDuration": "100ms"}),
            ("TRACES", "/api/traces", {"service": service, "limit": 500 if number % 10 == 0 else 5}),
            ("TRACES", "/api/dependencies", {"endTs": int(time.time() * 1000), "lookback": 3_600_000}),
            ("TRACES", f"/api/traces/{oldest[number % len(oldest)]}", {}),
            ("PROMETHEUS", "/api/v1/query", {"query": f'{{service="{service}"}}'}),
            ("PROMETHEUS", "/api/v1/query", {"query": "ALERTS"}),
            ("PROMETHEUS", "/api/v1/query_range", history | {"query": latency}),
            ("PROMETHEUS", "/api/v1/query_range", history | {"query": "container_memory_working_set_bytes"}),
            ("LOGS", "/loki/api/v1/query_range", {"query": f'{{app="{service}"}}', "limit": 1000}),
            ("LOGS", "/loki/api/v1/query_range", {"query": '{app=~".+"} |~ "(?i)error|timeout"'}),
        ]
        with ThreadPoolExecutor(4 if number % 2 else 1) as threads:
            asked = [threads.submit(ask, backend, path, **query) for backend, path, query in queries]
        failed = [f"{query}: {one.exception()}" for query, one in zip(queries, asked, strict=True) if one.exception()]
        print(json.dumps({"after_s": round(time.time() - paged), "failed": failed}), flush=True)
        time.sleep(PAUSE_S)


if __name__ == "__main__":
    main()
