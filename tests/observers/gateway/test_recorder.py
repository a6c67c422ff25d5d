import pytest

from kubedrill.observers.gateway.recorder import is_binary_dry_run, subject_of


@pytest.mark.parametrize(
    ("body", "name"),
    [
        (b'{"metadata": {"name": "web"}}', "web"),
        (b"k8s\x00\x0a\x00\x12\x07\x0a\x05\x0a\x03web", "web"),
        (b"k8s\x00\xff", None),
        (b'{"metadata": {"generateName": "web-"}}', None),
        (b"[1]", None),
        (b"", None),
        (b'{"metadata": {"name": "%s"}}' % (b"a" * 300), "a" * 253),
    ],
    ids=["json", "protobuf", "spoilt", "unnamed", "no-object", "empty", "too-long"],
)
def test_the_name_of_a_new_object_is_read_from_its_body(body, name):
    assert subject_of(body) == name


DRY = b"\x2a\x03All"


@pytest.mark.parametrize(
    ("method", "path", "envelope", "is_dry"),
    [
        ("DELETE", "pods/a", b"\x12\x05" + DRY, True),
        ("DELETE", "pods/a", b"\x12\x02\x08\x00", False),
        ("DELETE", "pods/a", b"\x12\x05" + DRY + b"\x12\x02\x08\x00", False),
        ("POST", "pods/a/eviction", b"\x12\x07\x12\x05" + DRY, True),
        ("POST", "configmaps", b"\x12\x07\x12\x05" + DRY, False),
    ],
    ids=["dry", "real", "dry, then overridden", "eviction", "another kind"],
)
def test_a_dry_run_is_read_from_protobuf(method, path, envelope, is_dry):
    assert is_binary_dry_run(method, f"/api/v1/namespaces/shop/{path}", b"k8s\x00" + envelope) is is_dry
