"""Calls to AWS. The SDK takes its endpoint and its key from the environment."""

import asyncio
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from shop import settings
from shop.telemetry import client_call


class Client:
    def __init__(self, service: str) -> None:
        config = Config(connect_timeout=2, read_timeout=6, retries={"total_max_attempts": 2})
        self._service = service
        self._client = boto3.client(service, settings.text("AWS_REGION"), config=config)

    async def call(self, operation: str, *, unless: str = "", **parameters: object) -> Any:
        """Returns the reply, or None if the error has the code `unless`."""
        attributes = {"rpc.system": "aws-api", "rpc.service": self._service, "rpc.method": operation}
        with client_call(operation, self._service, attributes, (BotoCoreError, ClientError)):
            try:
                return await asyncio.to_thread(self._call, operation, parameters)
            except ClientError as error:
                if error.response["Error"]["Code"] != unless:
                    raise
        return None

    def _call(self, operation: str, parameters: dict[str, object]) -> Any:
        reply = getattr(self._client, operation)(**parameters)
        return reply | {"Body": reply["Body"].read()} if "Body" in reply else reply
