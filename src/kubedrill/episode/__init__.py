"""The phases of an Episode, as the operator drives them."""
