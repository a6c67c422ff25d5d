"""These programs take measurements on the live cluster. docs/figures.md has what they print."""
