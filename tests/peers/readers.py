"""readers.py CHECKOUT SNAPSHOT NAMESPACE SERVICE: prints what each of ITBench-SRE-Agent's tools makes of a snapshot."""

import asyncio
import json
import sys
import tempfile

checkout, snapshot, namespace, service = sys.argv[1:]
sys.path.insert(0, checkout)

from sre_tools.offline_incident_analysis import tools  # noqa: E402

objects = f"{snapshot}/k8s_objects_raw.tsv"
with tempfile.NamedTemporaryFile(suffix=".json") as topology:
    calls = {
        "alert_analysis": {"base_dir": f"{snapshot}/alerts"},
        "alert_summary": {"base_dir": f"{snapshot}/alerts"},
        "event_analysis": {"events_file": f"{snapshot}/k8s_events_raw.tsv"},
        "log_analysis": {"logs_file": f"{snapshot}/otel_logs_raw.tsv", "k8_object": f"Deployment/{service}"},
        "get_trace_error_tree": {"trace_file": f"{snapshot}/otel_traces_raw.tsv"},
        "metric_analysis": {"base_dir": f"{snapshot}/metrics", "k8_object_name": f"service/{service}"},
        "get_metric_anomalies": {"base_dir": f"{snapshot}/metrics", "k8_object_name": f"service/{service}"},
        "k8s_spec_change_analysis": {"k8s_objects_file": objects},
        "get_k8_spec": {"k8s_objects_file": objects, "k8_object_name": f"{namespace}/Deployment/{service}"},
        "build_topology": {
            "arch_file": f"{snapshot}/topology.json",
            "k8s_objects_file": objects,
            "output_file": topology.name,
        },
        "topology_analysis": {"topology_file": topology.name, "entity": service},
        "get_context_contract": {"k8_object": f"Deployment/{service}", "snapshot_dir": snapshot},
    }
    json.dump(
        {name: asyncio.run(getattr(tools, f"_{name}")(given))[0].text for name, given in calls.items()}, sys.stdout
    )
