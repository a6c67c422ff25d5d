import pytest

from kubedrill.aws.calls import Request, read_call
from kubedrill.aws.errors import AwsError
from kubedrill.model.cloud.names import Location


def operation(method, target, **headers):
    call = read_call(Request.of(method, target, {name.replace("_", "-"): v for name, v in headers.items()}, b""))
    return call.as_operation(Location(account="1", region="eu-west-1"))


@pytest.mark.parametrize(
    ("method", "target", "name", "effect"),
    [
        ("GET", "/", "s3:ListBuckets", "read"),
        ("GET", "/b?list-type=2&prefix=a", "s3:ListObjectsV2", "read"),
        ("GET", "/b/k?tagging", "s3:GetObjectTagging", "read"),
        ("DELETE", "/b", "s3:DeleteBucket", "delete"),
        ("DELETE", "/b?policy", "s3:DeleteBucketPolicy", "change"),
        ("DELETE", "/b/a/k?versionId=3&x-id=DeleteObject", "s3:DeleteObject", "delete"),
        ("PUT", "/b/k?partNumber=1&uploadId=u", "s3:UploadPart", "change"),
    ],
)
def test_a_request_to_s3_is_told_by_its_method_path_and_query(method, target, name, effect):
    assert (operation(method, target).name, operation(method, target).effect) == (name, effect)


def test_a_copy_is_told_by_its_header():
    assert operation("PUT", "/b/k", X_Amz_Copy_Source="a/k").name == "s3:CopyObject"


@pytest.mark.parametrize("target", ["/b?Policy", "/b?policy&tagging", "/b?unknown"])
def test_a_query_that_the_emulator_might_read_otherwise_is_refused(target):
    with pytest.raises(AwsError, match="no operation of s3"):
        operation("DELETE", target)
