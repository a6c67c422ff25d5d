"""Each module does the work of the Episode phase that it is named after, and order.py lists them in order."""
