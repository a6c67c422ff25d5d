"""These render charts with the real Helm."""

import errno
import json
import re
import shutil
from pathlib import Path

import pytest
import yaml

from kubedrill.assets import ROOT
from kubedrill.catalogue.apps import find_app
from kubedrill.catalogue.listing import shipped_paths
from kubedrill.catalogue.lookup import find_tasks
from kubedrill.record.types import Visit
from kubedrill.runner.app_check import judge_latency
from tests.apps import blog


@pytest.fixture
def chart(tmp_path):
    (tmp_path / "chart/templates").mkdir(parents=True)
    (tmp_path / "chart/Chart.yaml").write_text("{apiVersion: v2, name: blog, version: 1.0.0}")
    (tmp_path / "chart/templates/all.yaml").write_text(yaml.safe_dump_all(blog.objects()))
    made_up = "{apiVersion: v1, kind: Secret, metadata: {name: session}, stringData: {key: a{{ randAlphaNum 20 }} } }"
    (tmp_path / "chart/templates/session.yaml").write_text(made_up)
    return tmp_path / "chart"


def test_a_draft_finds_the_components_and_is_valid(invoke, chart, tmp_path):
    done = invoke("new", "app", "blog", "--from-chart", chart)
    assert (done.exit_code, "Ingress/blog is left out" in done.output) == (0, True)
    spec = yaml.safe_load((tmp_path / "blog/app.yaml").read_text())["spec"]
    assert (spec["entry"], spec["components"]["web"]["calls"], spec["components"]["web"]["port"]) == ("web", ["db"], 80)
    assert spec["components"]["db"]["postgres"]["admin"]["password"] == {"secret": "blog-db", "key": "password"}
    assert invoke("validate", "blog").output == "blog/app.yaml: the App blog is valid\n"
    assert "is there already" in invoke("new", "app", "blog", "--from-chart", chart).output


def test_a_subchart_is_rendered_with_its_parents_values(invoke, chart, tmp_path):
    parent = tmp_path / "parent"
    shutil.copytree(chart, parent / "charts/blog")
    (parent / "charts/blog/templates/extra.yaml").write_text(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Values.settings }} } }"
    )
    about = "{apiVersion: v2, name: site, version: 1.0.0, dependencies: [{name: blog, version: 1.0.0}]}"
    (parent / "Chart.yaml").write_text(about)
    (parent / "values.yaml").write_text("blog: {settings: from-the-parent}")
    assert invoke("new", "app", "site", "--from-chart", parent).exit_code == 0
    spec = find_app("site").resource.spec
    assert spec.components.keys() == {"blog-web", "blog-db"}
    assert "from-the-parent" in [obj["metadata"]["name"] for obj in spec.source.objects]


def test_a_draft_names_what_is_refused(invoke, chart):
    role = blog.thing("ClusterRole", "watcher", "rbac.authorization.k8s.io/v1")
    (chart / "templates/role.yaml").write_text(json.dumps(role))
    for done in (invoke("new", "app", "blog", "--from-chart", chart), invoke("validate", "blog")):
        assert (done.exit_code, "ClusterRole/watcher is of the whole cluster" in done.output) == (2, True)


def test_a_draft_names_a_value_of_the_wrong_type_and_offers_to_drop_its_object(invoke, chart, tmp_path):
    (chart / "templates/odd.yaml").write_text(json.dumps(blog.thing("Service", "odd", spec={"ports": 80})))
    done = invoke("new", "app", "blog", "--from-chart", chart)
    assert (done.exit_code, "Service/odd has a wrong value at spec.ports: must be a list" in done.output) == (2, True)
    assert '# drop: ["Service/odd"]' in (tmp_path / "blog/app.yaml").read_text()


def test_a_draft_whose_folder_would_replace_a_file_is_refused(invoke, chart, tmp_path):
    (tmp_path / "blog").touch()
    done = invoke("new", "app", "blog", "--from-chart", chart)
    assert (done.exit_code, "cannot write to blog" in done.output) == (2, True)


def test_a_tasks_digest_follows_the_chart_and_not_its_made_up_passwords(invoke, chart):
    invoke("new", "app", "blog", "--from-chart", chart)
    first, second = find_app("blog").resource, find_app("blog").resource
    (chart / "values.yaml").write_text("replicas: 2")
    assert first.spec.source.objects != second.spec.source.objects
    assert first.digest == second.digest != find_app("blog").resource.digest


def test_a_tasks_digest_follows_a_hidden_file_that_goes_into_an_image(tmp_path):
    folder = shutil.copytree(ROOT / "apps/miniflux", tmp_path / "miniflux")
    before = find_app(folder).resource
    (folder / next(iter(before.spec.builds.values())).context / ".env").write_text("DEBUG=1")
    assert find_app(folder).resource.digest != before.digest


@pytest.mark.parametrize("source", [{"manifests": "objects"}, {"kustomize": "objects"}])
def test_plain_manifests_and_a_kustomization_are_sources_too(invoke, tmp_path, source):
    (tmp_path / "objects").mkdir()
    (tmp_path / "objects/all.yaml").write_text(yaml.safe_dump_all(blog.objects()))
    if "kustomize" in source:
        (tmp_path / "objects/kustomization.yaml").write_text("{namespace: prod, resources: [all.yaml]}")
    (tmp_path / "app.yaml").write_text(json.dumps(blog.document(lambda spec: spec.update(source=source))))
    assert "no-replicas" in invoke("list", "--app", tmp_path).output


def test_a_suite_on_a_shipped_app_names_it_and_needs_no_flag(invoke):
    assert invoke("generate", "--app=gitea", "--seed=s", "--count=8", "--out=suite").exit_code == 0
    plans = [task.dry_run() for task in find_tasks(["suite"])]
    assert {(plan.app.name, plan.scenario.level) for plan in plans} == {("gitea", level) for level in (2, 3, 4, 6)}


def test_a_suite_has_only_the_faults_that_were_certified_on_the_app_if_any_were(invoke, tmp_path):
    own = shutil.copytree(find_app("gitea").file.parent, tmp_path / "own")

    def faults_of_a_suite(name):
        done = invoke("generate", "--app=own", "--seed=s", "--count=20", "--level=3", f"--out={name}")
        tasks = find_tasks([name], app=find_app("own"))
        return done.stderr.splitlines()[0], {fault.name for task in tasks for fault in task.faults}

    for certificate in own.glob("certificates/*"):
        if certificate.stem != "missing-image":
            certificate.unlink()
    said = "1 of 30 Faults are certified on gitea, so the suite has only those."
    assert faults_of_a_suite("one") == (said, {"missing-image"})

    shutil.rmtree(own / "certificates")
    said, faults = faults_of_a_suite("all")
    assert (said.endswith("so give --verify to drop unsound tasks."), len(faults) > 10) == (True, True)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["run", "no-replicas", "--app=gitae"], "did you mean 'gitea'"),
        (["run", "retry-storm", "--app=gitea"], "it is for the shop, and --app gives gitea"),
        (["run", "smoke", "--app=gitea"], "it is for the shop, and --app gives gitea"),
    ],
)
def test_a_wrong_app_is_refused_before_anything_is_built(invoke, arguments, says):
    done = invoke(*arguments, "--agent=idle", "--out=out")
    assert (done.exit_code, says in done.output) == (2, True), done.output


@pytest.mark.parametrize(("name", "files"), [("gitea", 5), ("miniflux", 1)])
def test_a_shipped_app_and_its_own_faults_are_valid(invoke, name, files):
    done = invoke("validate", name)
    assert (done.exit_code, done.output.count("is valid")) == (0, files)


@pytest.mark.parametrize(
    ("slowest_s", "error", "verdict", "ends"),
    [
        (2, None, "pass", "took 2.0 s, of 4"),
        (2.4, None, "fail", "Otherwise set timing.latencyS to 5"),
        (4, "not done within 4 s", "fail", "lower timing.visitsPerS, since a longer limit only lets more visits queue"),
        (0.1, "HTTP 500", "fail", "while nothing was wrong: HTTP 500"),
    ],
)
def test_a_slow_journey_is_told_which_setting_mends_it(slowest_s, error, verdict, ends):
    visits = [
        Visit(at=0, journey="read", duration_s=0.1),
        Visit(at=1, journey="read", duration_s=slowest_s, error=error),
    ]
    gate = judge_latency(visits, 4, is_long=False)
    assert (gate.verdict, gate.evidence.endswith(ends)) == (verdict, True), gate.evidence


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--faults=retry-storm", "--app=gitea"], "retry-storm does not apply to gitea: it is for the shop alone"),
        ([f"--faults={ROOT}/apps/gitea/faults/silent-hooks.yaml"], "apply to shop: it is for the App gitea alone"),
    ],
)
def test_no_suite_is_made_of_a_fault_for_another_application(invoke, tmp_path, flags, says):
    done = invoke("generate", "--seed=s", "--count=2", "--out=suite", *flags)
    assert (done.exit_code, says in done.stderr, (tmp_path / "suite").exists()) == (2, True, False), done.stderr


def test_a_draft_behind_a_link_finds_its_chart(invoke, chart, tmp_path):
    (tmp_path / "private/tmp").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "private/tmp")
    invoke("new", "app", "blog", "--from-chart", chart, "--out=link/blog")
    assert invoke("validate", "link/blog").output == "link/blog/app.yaml: the App blog is valid\n"


def test_a_draft_that_could_not_be_written_does_not_block_the_next_try(invoke, chart, monkeypatch):
    write_text = Path.write_text

    def fill_up(path, text, *arguments, **keywords):
        if path.parent.name != "blog":
            return write_text(path, text, *arguments, **keywords)
        path.write_bytes(text[:100].encode())
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr(Path, "write_text", fill_up)
        assert "No space left" in invoke("new", "app", "blog", "--from-chart", chart).stderr
    assert invoke("new", "app", "blog", "--from-chart", chart).exit_code == 0


def test_a_manifest_that_cannot_be_read_is_a_problem_of_its_app(invoke, tmp_path):
    (tmp_path / "all.yaml").write_text("a: [")
    document = blog.document(lambda spec: spec.update(source={"manifests": "all.yaml"}))
    (tmp_path / "app.yaml").write_text(json.dumps(document))
    (problem,) = json.loads(invoke("validate", "app.yaml", "--json").stdout)["problems"]
    assert (problem["file"], problem["field"]) == ("app.yaml", "spec.source")
    assert re.search(r"all\.yaml:\d+: it is not valid YAML", problem["message"])


@pytest.mark.parametrize(("items", "code"), [("[null]", 0), ("[words]", 2), ("3", 2)])
def test_a_list_may_hold_an_empty_item_but_nothing_else_that_is_no_object(invoke, chart, items, code):
    (chart / "templates/list.yaml").write_text(f"apiVersion: v1\nkind: List\nitems: {items}\n")
    done = invoke("new", "app", "blog", "--from-chart", chart)
    assert (done.exit_code, "no Kubernetes object" in done.output) == (code, bool(code)), done.output


def test_the_working_directory_does_not_hold_the_faults_of_an_app_beside_it(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "apps/gitea", tmp_path / "own")
    (tmp_path / "mine").mkdir()
    shutil.copy(shipped_paths()["no-replicas"], tmp_path / "mine")
    monkeypatch.chdir(tmp_path / "mine")
    assert [task.name for task in find_tasks(["."], app=find_app("../own"))] == ["no-replicas"]
