import base64
import json

from kubedrill.agents.support.secrets import Secrets
from kubedrill.apps.custom.resolving import objects_of
from kubedrill.apps.custom.secrets import values_to_hide
from tests.apps import blog


def test_a_charts_password_leaves_every_file_of_a_record_and_its_json_stays_readable(tmp_path):
    (tmp_path / "snapshot").mkdir()
    files = {
        "state.json": json.dumps({"env": f"postgres://blog:{blog.PASSWORD}@blog-db/blog"}),
        "snapshot/logs.tsv": f"blog-web\tlogin with {blog.PASSWORD} failed",
        "agent.log": f"password: {base64.b64encode(blog.PASSWORD.encode()).decode()}",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    Secrets.of(values_to_hide(objects_of(blog.app().spec))).hide_everywhere(tmp_path)
    assert json.loads((tmp_path / "state.json").read_text()) == {"env": "postgres://blog:[hidden]@blog-db/blog"}
    assert (tmp_path / "snapshot/logs.tsv").read_text() == "blog-web\tlogin with [hidden] failed"
    assert (tmp_path / "agent.log").read_text() == "password: [hidden]"
