"""`service:URL` pages a product that is already running."""
