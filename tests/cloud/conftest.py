import json
import os
import subprocess
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path

import boto3
import pytest
import requests
from botocore.config import Config

from kubedrill.assets import ROOT
from kubedrill.model.cloud.account import Account, Cloud, CloudSetup
from kubedrill.model.cloud.names import Location
from kubedrill.planning.planner import usual_app
from tests.cloud.faults import FAULT

SECRET = "s" * 40


@dataclass(frozen=True)
class RunningAccount:
    cloud: Cloud
    urls: dict
    folder: Path

    def client(self, service, *, via="plain", key="on-call", region=None, tries=1, **login):
        login = login or {"aws_access_key_id": self.cloud.access_keys[key], "aws_secret_access_key": SECRET}
        config = Config(retries={"total_max_attempts": tries}, read_timeout=30, proxies={})
        return boto3.client(service, region or self.cloud.region, endpoint_url=self.urls[via], config=config, **login)

    def control(self, path, content=None):
        with requests.Session() as http:
            http.trust_env = False
            reply = http.request(
                "GET" if content is None else "POST", f"{self.urls['control']}/{path}", json=content, timeout=120
            )
        reply.raise_for_status()
        return reply

    def take(self, *calls):
        return self.control(f"steps/{uuid.uuid4()}", calls).text

    def check(self, *calls):
        return tuple(self.control("check", calls).json())

    def state(self):
        return Account.model_validate_json(self.control("state").content)

    @property
    def invoices(self):
        return self.cloud.trail_bucket.replace("audit-logs", "invoices-prod")


@pytest.fixture(autouse=True)
def no_other_account(monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, os.devnull)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


@pytest.fixture(scope="session")
def account(tmp_path_factory):
    cloud, folder = usual_app(fault=FAULT).app.cloud, tmp_path_factory.mktemp("aws")
    command = [sys.executable, "-m", "tests.cloud.serve", folder, Location(**dict(cloud)).model_dump_json()]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        try:
            running = RunningAccount(cloud, json.loads(process.stdout.readline()), folder)
            setup = CloudSetup(cloud=cloud, secrets=dict.fromkeys(cloud.access_keys.values(), SECRET))
            assert running.control("open", setup.model_dump(mode="json")).text == ""
            yield running
        finally:
            process.kill()
