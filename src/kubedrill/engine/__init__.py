"""The container engine, the user's or a private one, and what it needs of this machine."""
