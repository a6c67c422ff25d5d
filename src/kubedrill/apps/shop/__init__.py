"""The built-in application, an online shop."""
