"""The online shop: nine small services from one code base."""
