"""`image:REF` runs an agent's own container."""
