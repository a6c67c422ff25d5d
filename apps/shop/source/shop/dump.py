"""Copies the orders to S3: python -m shop.dump"""

import asyncio
import os
import subprocess
from datetime import UTC, datetime

from shop import aws, settings

if __name__ == "__main__":
    login = [f"--{flag}={settings.text(f'DB_{flag[:4].upper()}')}" for flag in ("host", "port", "username")]
    command = ["psql", *login, "--command=COPY orders TO STDOUT (FORMAT csv, HEADER)", settings.text("DB_NAME")]
    environment = os.environ | {"PGPASSWORD": settings.text("DB_PASSWORD")}
    rows = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True, timeout=120).stdout
    key = f"orders/{datetime.now(UTC):%Y-%m-%dT%H%M%S}.csv"
    asyncio.run(aws.Client("s3").call("put_object", Bucket=settings.text("BUCKET"), Key=key, Body=rows))
