"""Tables and pages from saved results. Nothing here needs a cluster."""
