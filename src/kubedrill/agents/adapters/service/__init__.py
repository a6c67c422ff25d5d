"""`service:URL` pages an agent that is already running as an HTTP service."""
