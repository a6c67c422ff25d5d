from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from kubedrill.observers.collector.spans import decode, zipkin


def test_a_failed_call_reaches_jaeger_with_its_parent_and_its_error():
    span = {
        "trace_id": b"\x01" * 16,
        "span_id": b"\x02" * 8,
        "parent_span_id": b"\x03" * 8,
        "name": "GET",
        "kind": 3,
        "start_time_unix_nano": 5_000_000,
        "end_time_unix_nano": 7_000_000,
        "attributes": [{"key": "server.port", "value": {"int_value": 80}}],
        "status": {"code": 2, "message": "timed out"},
    }
    resource = {"attributes": [{"key": "service.name", "value": {"string_value": "cart"}}]}
    request = ExportTraceServiceRequest(resource_spans=[{"resource": resource, "scope_spans": [{"spans": [span]}]}])
    assert [zipkin(one) for one in decode(request.SerializeToString())] == [
        {
            "traceId": "01" * 16,
            "id": "02" * 8,
            "parentId": "03" * 8,
            "name": "GET",
            "kind": "CLIENT",
            "timestamp": 5000,
            "duration": 2000,
            "localEndpoint": {"serviceName": "cart"},
            "tags": {
                "server.port": "80",
                "error": "true",
                "otel.status_code": "ERROR",
                "otel.status_description": "timed out",
            },
            "annotations": [],
        }
    ]
