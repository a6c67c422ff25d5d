"""The phases of an Episode."""
