"""Starts one service: python -m shop NAME."""

import importlib
import sys

from shop import server, telemetry

if __name__ == "__main__":
    telemetry.start()
    server.run(importlib.import_module(f"shop.services.{sys.argv[1]}").routes)
