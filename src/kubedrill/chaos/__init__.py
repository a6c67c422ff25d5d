"""The Chaos Toolkit extension."""
