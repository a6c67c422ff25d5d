"""Describes the AWS account that the shop has under a Fault with `cloud`."""

import random
import string
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import yaml

from kubedrill import assets
from kubedrill.apps.resolved import Values
from kubedrill.apps.shop.goods import PAST_INVOICES
from kubedrill.files.templates import templates_in
from kubedrill.model.app import App, Journey, SecretField
from kubedrill.model.cloud.account import Cloud
from kubedrill.model.cloud.names import ON_CALL
from kubedrill.model.episode import Namespaces
from kubedrill.model.observers.endpoints import AWS_SHOP_PORT

_NAMES = ("hearthly", "larkhome", "nestwick", "oakandash", "roomful", "tidyhaus", "linnet", "fernhall")
# IAM's events are in us-east-1, so neither of the two is.
_REGIONS = ("eu-west-1", "eu-central-1", "eu-north-1", "us-east-2", "us-west-2", "ap-southeast-2", "ca-central-1")
# No name here may be one that a shipped Fault gives to a project of its own.
_PROJECTS = {
    "marketing": ("newsletter", "attribution", "landing-pages", "surveys", "social-posts"),
    "finance": ("ledger", "payroll", "tax-returns", "budgets", "expenses"),
    "data": ("clickstream", "forecasts", "warehouse-sync", "dashboards", "experiments"),
    "support": ("helpdesk", "call-notes", "returns-desk", "live-chat", "macros"),
    "platform": ("artifacts", "tf-state", "build-cache", "paging", "certificates"),
}
_USERS = ("documents", "invoicer", "backup")
_SPARE_KEYS = tuple(f"spare{number}" for number in range(1, 7))


@dataclass(frozen=True)
class Company:
    """What a seed decides of the account."""

    name: str
    account: str
    region: str
    other_region: str
    access_keys: dict[str, str]
    projects: dict[str, list[str]]
    """The projects of each other team."""
    seed: int

    @classmethod
    def drawn(cls, seed: int) -> Self:
        rng = random.Random(f"cloud {seed}")
        region, other_region = rng.sample(_REGIONS, 2)
        letters = string.ascii_uppercase + "234567"
        return cls(
            name=rng.choice(_NAMES),
            account=str(rng.randrange(10**11, 10**12)),
            region=region,
            other_region=other_region,
            access_keys={
                name: "AKIA" + "".join(rng.choices(letters, k=16)) for name in (ON_CALL, *_USERS, *_SPARE_KEYS)
            },
            projects={team: rng.sample(names, 3) for team, names in _PROJECTS.items()},
            seed=seed,
        )

    @property
    def values(self) -> Values:
        """The placeholders that a Fault gets."""
        facts = {"company": self.name, "account": self.account, "region": self.region, "otherRegion": self.other_region}
        facts |= {"iam": f"arn:aws:iam::{self.account}", "trailBucket": f"{self.name}-audit-logs"}
        for key, region in (("", self.region), ("Other", self.other_region)):
            facts |= {f"{name}{key}": f"arn:aws:{name}:{region}:{self.account}" for name in ("sqs", "secretsmanager")}
        facts |= {f"accessKey.{name}": key for name, key in self.access_keys.items() if name != ON_CALL}
        return {f"cloud.{name}": value for name, value in facts.items()}

    def settings(self, namespaces: Namespaces) -> dict[str, dict[str, str]]:
        """Returns the settings of each workload that uses the account."""
        common = {
            # With a final dot, the SDK would sign one host and send another.
            "AWS_ENDPOINT_URL": f"http://aws.{namespaces.observers}:{AWS_SHOP_PORT}",
            "AWS_REGION": self.region,
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        queue = f"http://sqs.{self.region}.aws.internal/{self.account}/invoice-requests"
        invoices = common | {"QUEUE_URL": queue, "BUCKET": f"{self.name}-invoices-prod"}
        mail = {"SIGNING_SECRET": "shop/prod/invoice-signing", "MAIL_FROM": f"invoices@{self.name}.example"}
        backup = common | {"AWS_REGION": self.other_region, "BUCKET": f"{self.name}-db-backups"}
        return {"documents": invoices, "invoicer": invoices | mail, "backup": backup}


def with_cloud(app: App, company: Company, facts: Mapping[str, object]) -> App:
    """Adds the account and the journeys that use it. `facts` are those that the shop's manifests are rendered with."""
    template, rng = templates_in(assets.SHOP).get_template("cloud/account.yaml"), random.Random(f"past {company.seed}")
    text = template.render({**facts, "company": company, "rng": rng, "past_invoices": PAST_INVOICES})
    cloud = Cloud(
        account=company.account,
        region=company.region,
        trail_bucket=str(company.values["cloud.trailBucket"]),
        access_keys={name: company.access_keys[name] for name in (ON_CALL, *_USERS)},
        past=yaml.load(text, yaml.CSafeLoader),
    )
    journeys = app.journeys | {
        "invoice": Journey(
            roles=["frontend", "documents", "orders", "pgbouncer", "postgres", "invoicer"], is_long=True
        ),
        "archive": Journey(roles=["frontend", "documents"], is_long=False),
    }
    keys = {name: SecretField(secret=f"Secret/{name}-aws", key="AWS_SECRET_ACCESS_KEY") for name in _USERS}
    return app.model_copy(
        update={
            "cloud": cloud,
            "journeys": journeys,
            "load_factor": len(journeys) / len(app.journeys),
            "extra_workloads": [*app.extra_workloads, "CronJob/db-dump"],
            "passwords": app.passwords | keys,
            "words": app.words.model_copy(update={"long_visit": f"an invoice, or {app.words.long_visit}"}),
        }
    )
