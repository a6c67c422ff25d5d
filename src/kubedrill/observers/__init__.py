"""The programs that watch one shop: the gateway, the collector and the customers."""
