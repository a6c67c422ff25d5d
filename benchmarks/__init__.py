"""These programs take measurements on the live cluster. docs/status.md has what they print."""
