"""Scores a diagnosis. It uses only the standard library, because an exported task's verifier is a copy of it."""
