"""The built-in application, an online shop. Its source, manifests and noise are in apps/shop at the root."""
