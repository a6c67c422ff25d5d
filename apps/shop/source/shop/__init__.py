"""The online shop: nine small services from one code base."""

import atexit
import gc

# Importing makes many objects that are never freed. Looking through them again and again slows a start and a stop.
gc.set_threshold(50_000)
atexit.register(gc.freeze)
