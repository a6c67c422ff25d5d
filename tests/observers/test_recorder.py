import pytest

from kubedrill.observers.gateway.recorder import subject_of


@pytest.mark.parametrize(
    ("body", "name"),
    [
        (b'{"metadata": {"name": "web"}}', "web"),
        (b"k8s\x00\x0a\x00\x12\x07\x0a\x05\x0a\x03web", "web"),
        (b"k8s\x00\xff", None),
        (b'{"metadata": {"generateName": "web-"}}', None),
        (b"[1]", None),
        (b"", None),
    ],
    ids=["json", "protobuf", "spoilt", "unnamed", "no-object", "empty"],
)
def test_the_name_of_a_new_object_is_read_from_its_body(body, name):
    assert subject_of(body) == name
