"""One module for each service. Each has `routes`."""
