import json

import pytest
import yaml

from kubedrill.catalogue.resource_files import read_resources
from kubedrill.errors import InputError

SCENARIO = """\
apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: quiet}
spec:
  type: false-alarm
  seed: 3
"""


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "file.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [resource for resource, _ in read_resources(path)]

    return read


@pytest.mark.parametrize(
    "saved",
    [
        SCENARIO.replace("\n", "\r\n"),
        SCENARIO.encode("utf-8-sig"),
        SCENARIO.encode("utf-16"),
        f"---\n# A comment\n---\n{SCENARIO}---\n",
        SCENARIO.replace("seed: 3", 'seed: "3"'),
        SCENARIO.replace("{name: quiet}", "{name: quiet, uid: abc, generation: 2}"),
        json.dumps(yaml.safe_load(SCENARIO), indent="\t"),
        SCENARIO.replace("  seed: 3", "  <<: {seed: 3}"),
    ],
    ids=[
        "crlf",
        "bom",
        "utf-16",
        "empty-documents",
        "quoted-number",
        "from-the-cluster",
        "json-with-tabs",
        "merge-key",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, saved):
    (scenario,) = read(saved)
    assert (scenario.name, scenario.spec.type, scenario.spec.seed) == ("quiet", "false-alarm", 3)


def test_a_list_from_kubectl_get_is_its_items(read):
    listing = {"apiVersion": "v1", "kind": "List", "items": [yaml.safe_load(SCENARIO)]}
    assert [scenario.name for scenario in read(yaml.safe_dump(listing))] == ["quiet"]


def test_every_problem_is_reported_at_once(read, tmp_path):
    with pytest.raises(InputError) as raised:
        read(SCENARIO.replace("seed: 3", "seed: -1\n  nosie: full"))
    assert str(raised.value).endswith(
        "has 2 problems:\n"
        f"  {tmp_path}/file.yaml:6: spec.seed: Input should be greater than or equal to 0\n"
        f"  {tmp_path}/file.yaml:7: spec.nosie: there is no such field; did you mean 'noise'?"
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("kind: Pod", "expected Fault or Scenario, found 'Pod'"),
        ("just words", "expected Fault or Scenario, found None"),
        ("a: [", "not valid YAML"),
        ("a:\n\tb: 1", r"file.yaml:2: it is not valid YAML: .*, in '\\tb: 1'"),
        (SCENARIO.replace(" 3", ""), "spec.seed: is empty"),
        (SCENARIO + "  seed: 4\n", "'seed' is given twice"),
        ("#" * 300_000, "larger than the limit of 256 KiB"),
        ("[" * 50 + "]" * 50, "past the limit"),
        ("&a [*a]", "past the limit"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)), "past the limit"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(50)), "past the limit"),
        (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 1000}]", "past the limit"),
        (f"{SCENARIO}# café".encode("cp1252"), "file.yaml:7: it is not in UTF-8; save it as UTF-8"),
        (SCENARIO.replace(" 3", " 0123"), "file.yaml:6: spec.seed: YAML reads 0123 as 83"),
        (SCENARIO.replace(" 3", " 1:30"), "YAML reads 1:30 as 90"),
        (SCENARIO + "  shop: {database: postgres}", "already has a database named 'postgres'"),
        ("a: !!bool maybe", "not valid YAML"),
        ("a: !!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
    ids=[
        "other-kind",
        "no-object",
        "syntax",
        "tab",
        "no-value",
        "repeated-key",
        "large",
        "deep",
        "endless",
        "aliases",
        "deep-aliases",
        "long-aliases",
        "windows-1252",
        "octal",
        "base-60",
        "taken-database",
        "wrong-tag",
        "code",
    ],
)
def test_a_bad_file_is_refused_with_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
